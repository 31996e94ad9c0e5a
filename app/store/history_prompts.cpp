// The part of History that keeps each prompt that was run, with its results.

#include "compare/figures.h"
#include "store/history.h"
#include "store/workspace.h"
#include "system/files.h"

#include <QDateTime>

namespace mendbench::store {

using system::toQString;

std::string PromptResult::describe() const
{
    using std::to_string;
    return json::concat(expected > 0 ? json::concat(to_string(right), " of ", to_string(expected), " right")
                                     : json::concat(to_string(faithful), " of ", to_string(judged), " faithful"),
                        ", ", to_string(usable), " usable",
                        tokens ? json::concat(", ", to_string(*tokens), " tokens") : "");
}

void History::savePromptResult(const QString& source, const repair::Prompt& prompt, const PromptResult& result)
{
    const QString id = digestOf(json::concat(prompt.name, "\n", prompt.text));
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    execute("INSERT OR IGNORE INTO prompts VALUES (?, ?, ?, ?, '')",
            {id, toQString(prompt.name), toQString(prompt.text), now});
    QVariantList values{source, id, now, result.title, result.model};
    for (const size_t count : {result.judged, result.usable, result.faithful, result.expected, result.right})
        values << static_cast<qlonglong>(count);
    values << (result.tokens ? QVariant(static_cast<qlonglong>(*result.tokens)) : QVariant());
    execute("INSERT OR REPLACE INTO prompt_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values);
}

void History::saveResults(const QString& id, const compare::Comparison& comparison)
{
    const compare::Plan& plan = comparison.plan();
    for (size_t number = 0; number < plan.variants.size(); ++number) {
        const compare::Variant& variant = plan.variants[number];
        const compare::Figures figures = figuresOf(comparison, number, plan.ceiling());
        if (figures.calls > 0)
            savePromptResult(QString("%1/%2").arg(id).arg(number), variant.recipe->prompt,
                             {0, toQString(plan.title), toQString(variant.model), figures.runs - figures.errors,
                              figures.usable, figures.faithful, figures.expected, figures.right, figures.tokens()});
    }
}

std::vector<PromptVersion> History::promptVersions()
{
    std::vector<PromptVersion> versions;
    std::map<QString, size_t> places;
    std::map<QString, int> numbers;
    for (const QVariantList& row : execute("SELECT id, name, text, time, note FROM prompts ORDER BY time, rowid")) {
        places[row[0].toString()] = versions.size();
        versions.push_back({row[0].toString(),
                            {row[1].toString().toStdString(), row[2].toString().toStdString()},
                            ++numbers[row[1].toString()],
                            row[3].toLongLong(),
                            row[4].toString()});
    }
    // Single runs have no title, and are added up by model.
    for (const QVariantList& row :
         execute("SELECT prompt, max(time), title, model, sum(judged), sum(usable), sum(faithful), sum(expected), "
                 "sum(right_answers), CASE WHEN count(tokens) = count(*) THEN sum(tokens) END FROM prompt_results "
                 "GROUP BY prompt, CASE WHEN ifnull(title, '') = '' THEN model ELSE source END ORDER BY 2 DESC")) {
        const auto count = [&](int column) { return static_cast<size_t>(row[column].toLongLong()); };
        if (const auto place = places.find(row[0].toString()); place != places.end())
            versions[place->second].results.push_back(
                {row[1].toLongLong(), row[2].toString(), row[3].toString(), count(4), count(5), count(6), count(7),
                 count(8), row[9].isNull() ? std::nullopt : repair::Tokens(row[9].toLongLong())});
    }
    return versions;
}

void History::setPromptNote(const QString& id, const QString& note)
{
    execute("UPDATE prompts SET note = ? WHERE id = ?", {note, id});
}

void History::deletePromptVersion(const QString& id)
{
    execute("DELETE FROM prompt_results WHERE prompt = ?", {id});
    execute("DELETE FROM prompts WHERE id = ?", {id});
}

} // namespace mendbench::store
