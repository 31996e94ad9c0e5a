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
    /// The same for two comparisons only if their cases and expected answers are.
    QString casesDigest;
    /// The rates are right rates, and not faithful ones.
    bool hasAnswers = false;

    struct Variant {
        QString name;
        /// At the plan's ceiling.
        double rate = 0;
        /// Of its recipe, and its model's name and settings.
        QString digest;
    };
    std::vector<Variant> variants;
};

/// What one version of a prompt did: in one comparison or trial, or in all its single runs with one model.
struct PromptResult {
    qint64 time = 0;
    /// Empty for single runs.
    QString title;
    QString model;
    size_t judged = 0;
    size_t usable = 0;
    size_t faithful = 0;
    size_t expected = 0;
    size_t right = 0;
    repair::Tokens tokens;

    /// "12 of 20 right, 18 usable", or with "faithful" where no case has an expected answer.
    std::string describe() const;
};

/// A prompt as it was when it was run.
struct PromptVersion {
    QString id;
    repair::Prompt prompt;
    /// Counts the versions of that name, from 1.
    int number = 0;
    /// Of its first run.
    qint64 time = 0;
    QString note;
    /// Newest first.
    std::vector<PromptResult> results;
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

    /// Keeps each variant's prompt as a version, with its results. Saving a run or a comparison does this too.
    void saveResults(const QString& id, const compare::Comparison& comparison);
    /// Oldest first.
    std::vector<PromptVersion> promptVersions();
    void setPromptNote(const QString& id, const QString& note);
    void deletePromptVersion(const QString& id);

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
    void savePromptResult(const QString& source, const repair::Prompt& prompt, const PromptResult& result);
    std::string loadData(const QString& table, const QString& id);

    QString m_path;
    QString m_connection = newId();
    bool m_ready = false;
    /// A connection belongs to one thread, so all statements run on this one.
    QThreadPool m_thread;
};

} // namespace mendbench::store
