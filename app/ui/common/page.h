#pragma once

#include <QWidget>

namespace mendbench::ui {

/// One of the window's three pages. The toolbar's Run, Step and Stop act on the one that is open.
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

signals:
    void abilitiesChanged();
};

} // namespace mendbench::ui
