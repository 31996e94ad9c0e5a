#pragma once

#include "compare/comparison.h"
#include "runner/runner.h"
#include "store/saved_run.h"

#include <QThreadPool>
#include <QVariant>

namespace mendbench::store {

struct RunEntry {
    QString id;
    qint64 time = 0;
    QString title;
    QString model;
    QString outcome;
    int calls = 0;
    repair::Tokens tokens;
};

struct ComparisonEntry {
    QString id;
    qint64 time = 0;
    QString title;
    bool finished = false;
    /// Each variant's name and faithful rate, at the plan's ceiling.
    std::vector<std::pair<QString, double>> rates;
};

/// Every run, comparison and cached reply, in one SQLite file that several programs may use at once. Any thread may
/// call it; a call returns once its change is committed, and throws std::runtime_error if it cannot be.
class History final : public runner::Archive {
public:
    /// The file is opened by the first call. An empty path means the user's own history.
    explicit History(QString path = {});
    ~History() override;

    static QString newId();

    void saveRun(const std::string& id, const repair::Run& run) override;
    /// Newest first; with `containing`, those whose title, model, outcome or content has that text.
    std::vector<RunEntry> runs(const QString& containing = {}, int limit = 5000);
    SavedRun loadRun(const QString& id);
    void deleteRuns(const QStringList& ids);

    void saveComparison(const QString& id, const compare::Comparison& comparison);
    std::vector<ComparisonEntry> comparisons();
    compare::Comparison loadComparison(const QString& id);
    void deleteComparison(const QString& id);

    std::optional<repair::Reply> findReply(const std::string& identity) override;
    void saveReply(const std::string& identity, const repair::Reply& reply) override;
    void deleteReplies();

private:
    using Rows = std::vector<QVariantList>;

    Rows execute(const QString& sql, const QVariantList& values = {});
    Rows executeHere(const QString& sql, const QVariantList& values = {});
    void open();
    void upgrade();
    void rejudgeOldRuns();
    void rejudgeOldComparisons();
    std::string loadData(const QString& table, const QString& id);

    QString m_path;
    QString m_connection = newId();
    bool m_ready = false;
    /// A connection belongs to one thread, so all statements run on this one.
    QThreadPool m_thread;
};

} // namespace mendbench::store
