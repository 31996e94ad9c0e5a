#include "store/history.h"

#include "compare/figures.h"
#include "store/folders.h"
#include "store/saved_comparison.h"
#include "store/stored_json.h"
#include "system/files.h"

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

constexpr int historyVersion = 1;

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
    for (const char* statement : {"PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = ON",
                                  "CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, time INTEGER, title TEXT, "
                                  "model TEXT, outcome TEXT, calls INTEGER, tokens INTEGER, data TEXT)",
                                  "CREATE INDEX IF NOT EXISTS runs_by_time ON runs (time)",
                                  "CREATE TABLE IF NOT EXISTS comparisons (id TEXT PRIMARY KEY, time INTEGER, title "
                                  "TEXT, finished INTEGER, rates TEXT, data TEXT)",
                                  "CREATE TABLE IF NOT EXISTS replies (id TEXT PRIMARY KEY, data TEXT)"})
        executeHere(statement);
    if (executeHere("PRAGMA user_version")[0][0].toInt() < historyVersion)
        executeHere(QString("PRAGMA user_version = %1").arg(historyVersion));
    m_ready = true;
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

void History::saveRun(const QString& id, const SavedRun& saved, const repair::Result& result)
{
    const auto call = std::ranges::find(saved.turns, repair::Source::Call, &repair::Turn::source);
    const repair::Tokens tokens = repair::add(result.inputTokens, result.outputTokens);
    execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            {id, QDateTime::currentMSecsSinceEpoch(), toQString(saved.title),
             toQString(call == saved.turns.end() ? "" : call->reply.model), toQString(outcomeName(result.outcome)),
             result.calls, tokens ? QVariant(static_cast<qlonglong>(*tokens)) : QVariant(),
             toQString(serialise(saved))});
}

std::vector<RunEntry> History::runs(const QString& containing, int limit)
{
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
    const compare::Plan& plan = comparison.plan();
    Json rates = Json::array();
    for (size_t variant = 0; variant < plan.variants.size(); ++variant) {
        if (const compare::Figures figures = figuresOf(comparison, variant, plan.ceiling);
            figures.runs > figures.errors)
            rates.push_back({plan.variants[variant].name, figures.faithfulRate.value});
    }
    execute("INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?, ?)",
            {id, QDateTime::currentMSecsSinceEpoch(), toQString(plan.title),
             comparison.doneCount() == comparison.cellCount(), toQString(providers::dump(rates)),
             toQString(serialise(comparison))});
}

std::vector<ComparisonEntry> History::comparisons()
{
    std::vector<ComparisonEntry> entries;
    for (const QVariantList& row :
         execute("SELECT id, time, title, finished, rates FROM comparisons ORDER BY time DESC")) {
        entries.push_back({row[0].toString(), row[1].toLongLong(), row[2].toString(), row[3].toBool()});
        for (const Json& rate : providers::parseJson(row[4].toString().toStdString()))
            entries.back().rates.emplace_back(QString::fromStdString(rate.at(0)), rate.at(1));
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

std::optional<repair::Reply> History::findReply(const std::string& key)
{
    const auto turns = turnsFrom(providers::parseJson(loadData("replies", toQString(key))));
    return turns.empty() ? std::nullopt : std::optional(turns[0].reply);
}

void History::saveReply(const std::string& key, const repair::Reply& reply)
{
    repair::Turn turn{.reply = reply, .output = reply.text};
    turn.reply.request = turn.reply.curl = turn.reply.response = {};
    execute("INSERT OR REPLACE INTO replies VALUES (?, ?)",
            {toQString(key), toQString(providers::dump(toJson(std::vector{turn})))});
}

void History::deleteReplies()
{
    execute("DELETE FROM replies");
}

} // namespace mendbench::store
