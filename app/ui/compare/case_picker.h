#pragma once

#include "logs/index.h"
#include "ui/session/session.h"

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace mendbench::ui {

/// The log that is open on the Logs page, and the rows that are chosen there.
struct LogCases {
    logs::IndexPtr index;
    std::vector<uint32_t> chosen;
};

/// Chooses a sample of the open log, or of a test set, and remembers that choice.
class CasePicker final : public QWidget {
    Q_OBJECT

public:
    enum Source { Failures, Chosen, WholeLog, FirstSet };

    struct Draw {
        /// Why there are no cases; the rest is empty then.
        QString obstacle;
        std::string title;
        /// The user's recipe, set to judge these cases.
        repair::CompiledRecipe recipe;
        /// Reads the cases, on any thread. Throws std::invalid_argument if there are none.
        std::function<std::vector<repair::Case>()> cases;
    };

    /// `prefix` starts its controls' names.
    CasePicker(Session& session, std::function<LogCases()> logCases, const QString& prefix, Source atFirst);

    Draw draw();

signals:
    void changed();

private:
    void listSets();

    Session& m_session;
    std::function<LogCases()> m_logCases;
    Source m_atFirst;
    QComboBox* m_source;
    QSpinBox* m_sample;
};

} // namespace mendbench::ui
