#pragma once

#include "repair/review.h"

#include <QWidget>

namespace mendbench::ui {

/// Runs that may await review.
struct ReviewSource {
    QString title;
    size_t count = 0;
    /// It is called on another thread, so it holds copies of all that it needs.
    std::function<std::optional<repair::Proposal>(size_t number)> proposalAt;
};

/// One of the window's pages. The toolbar's Run, Step and Stop act on the one that is open.
class Page : public QWidget {
    Q_OBJECT

public:
    virtual bool canRun() const = 0;
    virtual bool canStep() const { return false; }
    virtual bool canStop() const = 0;
    virtual void run() = 0;
    virtual void step() {}
    virtual void stop() = 0;
    /// Outputs at hand that a schema can be inferred from.
    virtual std::vector<std::string> sampleOutputs() const { return {}; }
    /// The cases that are selected or on show, each with the schema that judges it as its own.
    virtual std::vector<repair::Case> chosenCases() const = 0;
    virtual ReviewSource reviewSource() const { return {}; }

signals:
    void reviewWanted(const mendbench::ui::ReviewSource& source);
    void addToSetWanted();
    void abilitiesChanged();
};

} // namespace mendbench::ui
