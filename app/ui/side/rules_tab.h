#pragma once

#include "ui/repair/run_controller.h"

#include <QWidget>

class QLineEdit;
class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

class Banner;
class CodeEditor;

/// The business rules, edited live.
class RulesTab final : public QWidget {
    Q_OBJECT

public:
    RulesTab(Session& session, RunController& controller);

private:
    std::optional<size_t> chosen() const;
    std::string faultOf(size_t rule) const;
    void refresh();
    void showRule();
    void changeRule();

    Session& m_session;
    RunController& m_controller;
    QTreeWidget* m_list;
    QToolButton* m_remove;
    QLineEdit* m_place;
    CodeEditor* m_expression;
    QLineEdit* m_message;
    QWidget* m_form;
    Banner* m_fault;
};

} // namespace mendbench::ui
