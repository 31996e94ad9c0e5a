#include "json/recover/closers.h"

namespace mendbench::json::recovery {
namespace {

/// Brackets further out than this are not considered when a run does not match.
constexpr size_t deepestSearch = 8;

/// What closes the containers from the innermost out to `depth`.
std::string closersTo(const Context& context, size_t depth, bool asWritten)
{
    std::string closers;
    for (size_t i = context.open.size(); i-- > depth;) {
        const Frame& frame = context.open[i];
        closers.append(asWritten && frame.doubled ? 2 : 1, asWritten ? frame.closer : frame.isObject() ? '}' : ']');
    }
    return closers;
}

bool suits(const Context& context, size_t depth, Follower follower)
{
    if (follower.kind == Follower::Key || follower.kind == Follower::Item)
        return depth > 0 && context.open[depth - 1].isObject() == (follower.kind == Follower::Key);
    return depth == 0 || follower.kind == Follower::Other;
}

struct Landing {
    size_t depth = 0;
    bool tied = false;
};

std::optional<Landing> findLanding(const Context& context, std::string_view written, Follower follower)
{
    const size_t open = context.open.size();
    std::optional<Landing> best;
    size_t lowest = SIZE_MAX;
    const auto consider = [&](size_t depth) {
        if (!suits(context, depth, follower))
            return;
        const std::string needed = closersTo(context, depth, true);
        const bool small = needed.size() <= 4 * deepestSearch && written.size() <= 4 * deepestSearch;
        size_t cost = 4 * (small ? editDistance(written, needed) : needed.size() + written.size());
        if (follower.kind == Follower::Key) {
            const Frame& frame = context.open[depth - 1];
            cost += frame.awaits(follower.key) ? 0 : frame.outline->members.empty() ? 1 : 5;
        } else if (follower.kind == Follower::Other) {
            cost += depth == 0 ? 0 : 1;
        }
        if (cost <= lowest)
            best = Landing{depth, cost == lowest};
        lowest = std::min(lowest, cost);
    };
    const size_t shallowest = open - std::min(open, deepestSearch);
    for (size_t depth = shallowest; depth <= open; ++depth)
        consider(depth);
    if (shallowest > 0 && follower.kind != Follower::Key && follower.kind != Follower::Item &&
        follower.kind != Follower::Other)
        consider(0);
    return best;
}

/// With nothing after it, only the schema can show that an object was complete.
bool isEvidentlyComplete(const Context& context, std::string_view written, size_t valueEnd)
{
    const std::string needed = closersTo(context, 0, false);
    if (!std::string_view(needed).starts_with(written))
        return written.size() >= needed.size() || written.ends_with(needed.back());
    const char last = context.text[valueEnd - 1];
    const std::string_view upToValue = context.text.substr(0, valueEnd);
    const bool delimited = isOneOf(last, "\"'") || upToValue.ends_with("”") || upToValue.ends_with("rue") ||
                           upToValue.ends_with("alse") || upToValue.ends_with("null");
    if (written.empty() && !delimited)
        return false; // a number or a bare word may have gone on
    return std::all_of(context.open.begin(), context.open.end() - written.size(), [](const Frame& frame) {
        return frame.isObject() && !frame.seen.empty() && frame.seen.size() == frame.outline->members.size();
    });
}

void rewrite(Context& context, const std::vector<Closer>& run, size_t depth, size_t valueEnd,
             std::optional<Fault> fault)
{
    const std::string needed = closersTo(context, depth, false);
    size_t head = 0;
    while (head < std::min(run.size(), needed.size()) && run[head].ascii == needed[head])
        ++head;
    size_t tail = 0;
    while (head + tail < std::min(run.size(), needed.size()) &&
           run[run.size() - 1 - tail].ascii == needed[needed.size() - 1 - tail])
        ++tail;
    const std::string_view missing = std::string_view(needed).substr(head, needed.size() - head - tail);
    if (head + tail < run.size()) {
        context.note(fault.value_or(missing.empty() ? Fault::ExtraCloser : Fault::WrongCloser),
                     {run[head].span.start, run[run.size() - 1 - tail].span.end});
        for (size_t i = head; i < run.size() - tail; ++i)
            context.edit(run[i].span, i == head ? missing : "");
    } else if (!missing.empty()) {
        context.insert(fault.value_or(Fault::MissingCloser), head > 0 ? run[head - 1].span.end : valueEnd, missing);
    }
    for (size_t i = 0; i < run.size(); ++i) {
        if (run[i].span.size() > 1 && (i < head || i >= run.size() - tail))
            context.replace(Fault::WidePunctuation, run[i].span, {&run[i].ascii, 1});
    }
}

} // namespace

void settleClosers(Context& context, const std::vector<Closer>& run, Follower follower, size_t valueEnd)
{
    std::string written;
    for (const Closer& closer : run)
        written += closer.ascii;
    auto& open = context.open;
    size_t depth = open.size();
    for (size_t used = 0; depth > 0 && used < written.size();)
        used += open[--depth].doubled ? 2 : 1;

    std::optional<Fault> fault;
    if (written == closersTo(context, depth, true) && suits(context, depth, follower)) {
        fault = written.contains(')')                  ? Fault::Tuple
                : written.size() > open.size() - depth ? Fault::DoubledBraces
                                                       : Fault::WrongBrackets;
    } else if (const auto landing = findLanding(context, written, follower)) {
        depth = landing->depth;
        const std::string needed = closersTo(context, depth, false);
        const bool braceMissing = std::ranges::count(written, '}') < std::ranges::count(needed, '}');
        const bool mayBeEarlier = braceMissing && std::any_of(open.begin() + depth, open.end(),
                                                              [](const Frame& frame) { return frame.mayHoldOuterKey; });
        if (follower.kind == Follower::EndOfText && written != needed &&
            !isEvidentlyComplete(context, written, valueEnd))
            fault = Fault::CutOff;
        else if (landing->tied || mayBeEarlier)
            fault = Fault::AmbiguousCloser;
    }
    for (size_t i = depth; i < open.size(); ++i) {
        if (open[i].closer == ')' && open[i].count == 1 && !run.empty() && run.front().span.start == valueEnd)
            context.note(Fault::Unreadable, {open[i].start, run.front().span.end});
    }
    rewrite(context, run, depth, valueEnd, fault);
    open.resize(depth);
}

void closeAll(Context& context, size_t at)
{
    context.edit({at, at}, closersTo(context, 0, false));
    context.open.clear();
}

} // namespace mendbench::json::recovery
