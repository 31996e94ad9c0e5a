#include "ui/repair/status_text.h"

#include "ui/common/widgets.h"

#include <QCoreApplication>

namespace mendbench::ui {
namespace {

using repair::Outcome;

struct Status {
    Q_DECLARE_TR_FUNCTIONS(Status)
};

/// Says what the first unproven change is; the Changes tab has the rest.
QString reviewText(const repair::Result& result)
{
    const auto others = std::ranges::count(result.changes, false, &repair::Change::faithful) - 1;
    return Status::tr("For review · %1").arg(oneLine(describe(result.changes.front()), 200)) +
           (others > 0 ? plural(others, Status::tr(" · %1 more change"), Status::tr(" · %1 more changes")) : QString());
}

} // namespace

QString costOf(const repair::Result& result)
{
    if (result.calls == 0)
        return {};
    return " · " + tokensText(result.inputTokens, result.outputTokens) +
           (result.seconds > 0 ? Status::tr(" · %1 s").arg(result.seconds, 0, 'f', 1) : QString());
}

QString rightText(const repair::Result& result)
{
    if (result.differences.empty())
        return result.right == true ? Status::tr(" · it is the expected answer") : QString();
    return plural(std::ssize(result.differences), Status::tr(" · %1 field differs from the expected answer"),
                  Status::tr(" · %1 fields differ from the expected answer"));
}

bool isForAnotherSchema(const Analysis& analysis)
{
    constexpr size_t longestRead = 100'000;
    const repair::Step& last = analysis.last();
    if (last.judgement.verdict != schema::Verdict::Shape || last.output.size() > longestRead ||
        !json::isBlank(analysis.run.subject().input) || analysis.run.failedCall())
        return false;
    const json::Outline& outline = analysis.run.contract().schema->outline();
    const json::Document output(last.output);
    for (const auto member : output.root().members()) {
        if (outline.declares(member.key.text()))
            return false;
    }
    return output.root().isObject() && output.root().size() > 1 && !outline.members.empty();
}

QString outcomeText(const Analysis& analysis)
{
    const repair::Result& result = analysis.result;
    const int ceiling = analysis.run.recipe()->ceiling;
    switch (result.outcome) {
    case Outcome::Valid:
        return result.right ? Status::tr("Valid as it stands")
                            : Status::tr("Valid as it stands. That says nothing about whether it is true.");
    case Outcome::Text:
        return Status::tr("A plain chat turn, with nothing to repair.");
    case Outcome::Repaired:
        return result.calls == 0
                   ? Status::tr("Repaired locally, with no call and no tokens")
                   : plural(ceiling, Status::tr("Repaired in %2 of %1 call"), Status::tr("Repaired in %2 of %1 calls"))
                         .arg(result.calls);
    case Outcome::Review:
        return reviewText(result);
    default:
        return sentence(toQString(result.error));
    }
}

} // namespace mendbench::ui
