#include "store/history.h"

#include "compare/figures.h"
#include "repair/outcome_counts.h"
#include "store/folders.h"
#include "store/saved_comparison.h"
#include "store/stored_json.h"
#include "system/files.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QThread>
#include <QUuid>

#include <future>

namespace mendbench::store {
namespace {

using system::FileError;
using system::toQString;

constexpr int historyVersion = 2;
/// A comparison's rates are worked out again if they were stored in an earlier form.
constexpr int ratesVersion = 3;

QString replyKey(const std::string& identity)
{
    return QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha256).toHex();
}

QString ratesOf(const compare::Comparison& comparison)
{
    const compare::Plan& plan = comparison.plan();
    std::vector<std::string> cases;
    cases.reserve(plan.cases.size());
    for (const repair::Case& subject : plan.cases)
        cases.push_back(json::concat(repair::Decisions::keyOf(subject), subject.schema, subject.expected));
    std::ranges::sort(cases);
    Json rates{{"cases", replyKey(json::joined(cases, "\n")).toStdString()},
               {"has_answers", comparison.hasAnswers()},
               {"variants", Json::array()}};
    for (size_t number = 0; number < plan.variants.size(); ++number) {
        const compare::Variant& variant = plan.variants[number];
        const std::string identity = json::concat(json::dump(toJson(*variant.recipe)), variant.model, variant.settings);
        if (const compare::Figures figures = figuresOf(comparison, number, plan.ceiling());
            figures.runs > figures.errors)
            rates["variants"].push_back({variant.name, figures.goodRate.value, replyKey(identity).toStdString()});
    }
    return toQString(json::dump(rates));
}

} // namespace

History::History(QString path)
    : m_path(std::move(path))
{
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1);
}

History::~History()
{
    if (QSqlDatabase::contains(m_connection))
        m_thread.start([this] { QSqlDatabase::removeDatabase(m_connection); });
    m_thread.waitForDone();
}

QString History::newId()
{
    return QUuid::createUuid().toString(QUuid::Id128);
}

void History::open()
{
    if (m_path.isEmpty())
        m_path = dataPath("history.sqlite");
    // SQLite gives its side files the permissions of this one. Opening a file that exists would drop this process's
    // locks on it.
    if (!QFile::exists(m_path))
        std::ignore =
            QFile(m_path).open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    QSqlDatabase database = QSqlDatabase::contains(m_connection) ? QSqlDatabase::database(m_connection, false)
                                                                 : QSqlDatabase::addDatabase("QSQLITE", m_connection);
    database.setDatabaseName(m_path);
    database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=20000");
    if (!database.open())
        throw FileError(m_path, database.lastError().text());
    if (executeHere("PRAGMA user_version")[0][0].toInt() > historyVersion)
        throw FileError(m_path, "this history is from a newer Mendbench, and was left untouched");
    // Switching the journal does not wait for another program that is doing the same.
    for (int tries = 0; !QSqlQuery(database).exec("PRAGMA journal_mode = WAL") && tries < 50; ++tries)
        QThread::msleep(20);
    for (const char* statement :
         {"PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = ON",
          "CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, time INTEGER, title TEXT, "
          "model TEXT, outcome TEXT, calls INTEGER, tokens INTEGER, data TEXT)",
          "CREATE INDEX IF NOT EXISTS runs_by_time ON runs (time)",
          "CREATE TABLE IF NOT EXISTS comparisons (id TEXT PRIMARY KEY, time INTEGER, title "
          "TEXT, finished INTEGER, rates TEXT, data TEXT)",
          "CREATE TABLE IF NOT EXISTS replies (id TEXT PRIMARY KEY, data TEXT)",
          "CREATE TABLE IF NOT EXISTS prompts (id TEXT PRIMARY KEY, name TEXT, text TEXT, time INTEGER, note TEXT)",
          "CREATE TABLE IF NOT EXISTS prompt_results (source TEXT PRIMARY KEY, prompt TEXT, time INTEGER, title TEXT, "
          "model TEXT, judged INTEGER, usable INTEGER, faithful INTEGER, expected INTEGER, right_answers INTEGER, "
          "tokens INTEGER)"})
        executeHere(statement);
    if (executeHere("PRAGMA user_version")[0][0].toInt() < historyVersion)
        upgrade();
    // If another program has just added columns, SQLite notices only when a statement reads a table.
    executeHere("SELECT 1 FROM runs LIMIT 1");
    m_ready = true;
}

/// Version 2 notes which version judged each entry, since version 1 took a value that a model chose for a repair.
void History::upgrade()
{
    executeHere("BEGIN IMMEDIATE");
    try {
        // Another program may have done it while this one waited.
        if (executeHere("PRAGMA user_version")[0][0].toInt() < historyVersion) {
            executeHere("ALTER TABLE runs ADD COLUMN judged_by INTEGER DEFAULT 1");
            executeHere("ALTER TABLE comparisons ADD COLUMN judged_by INTEGER DEFAULT 1");
            executeHere(QString("PRAGMA user_version = %1").arg(historyVersion));
        }
        executeHere("COMMIT");
    } catch (const FileError&) {
        QSqlDatabase::database(m_connection, false).rollback();
        throw;
    }
}

void History::rejudgeOldRuns()
{
    for (const QVariantList& row : execute("SELECT id FROM runs WHERE judged_by < ?", {historyVersion})) {
        repair::Outcome outcome{};
        try {
            outcome = loadRun(row[0].toString()).replay().result().outcome;
        } catch (const std::runtime_error&) {
            outcome = repair::Outcome::Error; // opening it names the cause
        }
        execute("UPDATE runs SET outcome = ?, judged_by = ? WHERE id = ?",
                {toQString(outcomeName(outcome)), historyVersion, row[0]});
    }
}

void History::rejudgeOldComparisons()
{
    for (const QVariantList& row : execute("SELECT id FROM comparisons WHERE judged_by < ?", {ratesVersion})) {
        QString rates;
        try {
            rates = ratesOf(loadComparison(row[0].toString()));
        } catch (const std::runtime_error&) {
            rates = "{}"; // opening it names the cause
        }
        execute("UPDATE comparisons SET rates = ?, judged_by = ? WHERE id = ?", {rates, ratesVersion, row[0]});
    }
}

History::Rows History::executeHere(const QString& sql, const QVariantList& values)
{
    QSqlQuery query(QSqlDatabase::database(m_connection, false));
    query.setForwardOnly(true);
    const bool prepared = query.prepare(sql);
    for (const QVariant& value : values)
        query.addBindValue(value);
    if (!prepared || !query.exec())
        throw FileError(m_path, query.lastError().databaseText());
    Rows rows;
    for (const int columns = query.record().count(); query.next();) {
        QVariantList& row = rows.emplace_back();
        for (int column = 0; column < columns; ++column)
            row << query.value(column);
    }
    return rows;
}

History::Rows History::execute(const QString& sql, const QVariantList& values)
{
    const auto task = std::make_shared<std::packaged_task<Rows()>>([&] {
        if (!m_ready)
            open();
        return executeHere(sql, values);
    });
    auto result = task->get_future();
    m_thread.start([task] { (*task)(); });
    return result.get();
}

std::string History::loadData(const QString& table, const QString& id)
{
    const Rows rows = execute("SELECT data FROM " + table + " WHERE id = ?", {id});
    return rows.empty() ? "" : rows[0][0].toString().toStdString();
}

void History::saveRun(const std::string& id, const repair::Run& run)
{
    const SavedRun saved = SavedRun::of(run);
    const repair::Result result = run.result();
    const auto call = std::ranges::find(saved.turns, repair::Source::Call, &repair::Turn::source);
    const repair::Tokens tokens = repair::add(result.inputTokens, result.outputTokens);
    execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            {toQString(id), QDateTime::currentMSecsSinceEpoch(), toQString(saved.title),
             toQString(call == saved.turns.end() ? "" : call->reply.model), toQString(outcomeName(result.outcome)),
             result.calls, tokens ? QVariant(static_cast<qlonglong>(*tokens)) : QVariant(), toQString(serialise(saved)),
             historyVersion});
    if (call == saved.turns.end())
        return;
    repair::OutcomeCounts counts;
    counts.add(result.outcome, result.right);
    savePromptResult(toQString(id), saved.recipe.prompt,
                     {0, "", toQString(call->reply.model), counts.judged(), counts.usable(), counts.faithful(),
                      counts.answers().expected, counts.answers().right, tokens});
}

std::vector<RunEntry> History::runs(const QString& containing, int limit)
{
    rejudgeOldRuns();
    const QString filter = containing.isEmpty() ? "? IS NULL" : "instr(lower(outcome || data), lower(?)) > 0";
    std::vector<RunEntry> entries;
    for (const QVariantList& row : execute("SELECT id, time, title, model, outcome, calls, tokens FROM runs WHERE " +
                                               filter + " ORDER BY time DESC LIMIT ?",
                                           {containing.isEmpty() ? QVariant() : containing, limit})) {
        entries.push_back({row[0].toString(), row[1].toLongLong(), row[2].toString(), row[3].toString(),
                           row[4].toString(), row[5].toInt(),
                           row[6].isNull() ? std::nullopt : repair::Tokens(row[6].toLongLong())});
    }
    return entries;
}

SavedRun History::loadRun(const QString& id)
{
    const std::string data = loadData("runs", id);
    if (data.empty())
        throw std::runtime_error("this run has been deleted from the history");
    return parseSavedRun(data, "the run in the history");
}

void History::deleteRuns(const QStringList& ids)
{
    for (const QString& id : ids)
        execute("DELETE FROM runs WHERE id = ?", {id});
}

void History::saveComparison(const QString& id, const compare::Comparison& comparison)
{
    execute("INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?, ?, ?)",
            {id, QDateTime::currentMSecsSinceEpoch(), toQString(comparison.plan().title),
             comparison.doneCount() == comparison.cellCount(), ratesOf(comparison), toQString(serialise(comparison)),
             ratesVersion});
    saveResults(id, comparison);
}

std::vector<ComparisonEntry> History::comparisons()
{
    rejudgeOldComparisons();
    std::vector<ComparisonEntry> entries;
    for (const QVariantList& row :
         execute("SELECT id, time, title, finished, rates FROM comparisons ORDER BY time DESC")) {
        const Json rates = json::parseJson(row[4].toString().toStdString());
        entries.push_back({row[0].toString(), row[1].toLongLong(), row[2].toString(), row[3].toBool(),
                           toQString(json::textAt(rates, {"cases"})), json::at(rates, {"has_answers"}) == true});
        for (const Json& variant : json::at(rates, {"variants"}))
            entries.back().variants.push_back(
                {QString::fromStdString(variant.at(0)), variant.at(1), QString::fromStdString(variant.at(2))});
    }
    return entries;
}

compare::Comparison History::loadComparison(const QString& id)
{
    const std::string data = loadData("comparisons", id);
    if (data.empty())
        throw std::runtime_error("this comparison has been deleted from the history");
    return parseComparison(data, "the comparison in the history");
}

void History::deleteComparison(const QString& id)
{
    execute("DELETE FROM comparisons WHERE id = ?", {id});
}

std::optional<repair::Reply> History::findReply(const std::string& identity)
{
    const auto turns = repair::turnsFrom(json::parseJson(loadData("replies", replyKey(identity))));
    return turns.empty() ? std::nullopt : std::optional(turns[0].reply);
}

void History::saveReply(const std::string& identity, const repair::Reply& reply)
{
    repair::Turn turn{.reply = reply, .output = reply.text};
    turn.reply.request = turn.reply.curl = turn.reply.response = {};
    execute("INSERT OR IGNORE INTO replies VALUES (?, ?)",
            {replyKey(identity), toQString(json::dump(toJson(std::vector{turn})))});
}

void History::deleteReplies()
{
    execute("DELETE FROM replies");
}

} // namespace mendbench::store
