#pragma once

#include "repair/review.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace mendbench::ui {

class CodeEditor;

/// One proposal: its changes, the input with the passages that support them, and the output, which can be corrected.
class ProposalView final : public QWidget {
    Q_OBJECT

public:
    ProposalView();

    /// `correction` is the answer that the user gave in its place, if any.
    void showProposal(const repair::Proposal& proposal, const std::string& correction);
    void setCorrecting(bool correcting);
    const std::string& outputText() const;

signals:
    void outputEdited();

private:
    void showSupport(const repair::Proposal& proposal);
    /// Only where the changes cannot be judged without it.
    void showOriginal(const repair::Proposal& proposal);
    void showOutput(const repair::Proposal& proposal, const std::string& correction);

    QTreeWidget* m_changes;
    QLabel* m_support;
    QLabel* m_outputTitle;
    CodeEditor* m_input;
    CodeEditor* m_original;
    QWidget* m_inputPane;
    QWidget* m_originalPane;
    CodeEditor* m_output;
    /// Of the first changed value in the output.
    json::Span m_firstChange;
};

} // namespace mendbench::ui
