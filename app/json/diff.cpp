#include "json/diff.h"

#include <dtl/dtl.hpp>

#include <optional>
#include <utility>

namespace mendbench::json {
namespace {

using Sequence = std::span<const uint64_t>;

/// dtl cannot be cancelled and is quadratic at worst, so long stretches are first split at runs that both sides hold
/// exactly once, and it is given only short ones, up to a total.
class Differ {
public:
    Differ(Sequence before, Sequence after)
        : m_before(before)
        , m_after(after)
    {
    }

    std::vector<Hunk> run()
    {
        compare({{0, m_before.size()}, {0, m_after.size()}}, true);
        return std::move(m_hunks);
    }

private:
    static constexpr size_t anchorLength = 8;
    static constexpr size_t largestExactJob = 1'000'000;

    struct Run {
        uint64_t hash;
        uint32_t at;
    };

    void report(Hunk hunk)
    {
        if (!m_hunks.empty() && m_hunks.back().before.end == hunk.before.start &&
            m_hunks.back().after.end == hunk.after.start) {
            m_hunks.back().before.end = hunk.before.end;
            m_hunks.back().after.end = hunk.after.end;
        } else if (hunk.before.size() + hunk.after.size() > 0) {
            m_hunks.push_back(hunk);
        }
    }

    void passCommonStart(Hunk& range) const
    {
        auto& [a, b] = range;
        for (; a.size() > 0 && b.size() > 0 && m_before[a.start] == m_after[b.start]; ++a.start)
            ++b.start;
    }

    /// The fewest elements to skip at the start of both sides so that they agree again.
    std::optional<Hunk> nextSlip(Hunk range)
    {
        constexpr size_t farthest = 64;
        const auto& [a, b] = range;
        for (size_t both = 1; both <= farthest && m_budget > both; ++both) {
            m_budget -= both;
            for (size_t i = 0, j = both; i <= both; ++i, --j) {
                if (i + anchorLength <= a.size() && j + anchorLength <= b.size() &&
                    std::ranges::equal(m_before.subspan(a.start + i, anchorLength),
                                       m_after.subspan(b.start + j, anchorLength)))
                    return Hunk{{a.start, a.start + i}, {b.start, b.start + j}};
            }
        }
        return std::nullopt;
    }

    /// For a stretch that repeats itself, and so has no anchors.
    void followSlips(Hunk range)
    {
        while (const auto slip = nextSlip(range)) {
            report(*slip);
            range = {{slip->before.end, range.before.end}, {slip->after.end, range.after.end}};
            passCommonStart(range);
        }
        report(range);
    }

    void compare(Hunk range, bool maySplit)
    {
        auto& [a, b] = range;
        passCommonStart(range);
        for (; a.size() > 0 && b.size() > 0 && m_before[a.end - 1] == m_after[b.end - 1]; --a.end)
            --b.end;
        const size_t work = a.size() * b.size();
        if (work > 1 && work <= std::min(largestExactJob, m_budget)) {
            m_budget -= work;
            compareExactly(range);
        } else if (work > 1 && maySplit) {
            split(range);
        } else {
            followSlips(range);
        }
    }

    void compareExactly(Hunk range)
    {
        const auto slice = [](Sequence all, Span span) {
            return std::vector<uint64_t>(all.begin() + span.start, all.begin() + span.end);
        };
        dtl::Diff<uint64_t> diff(slice(m_before, range.before), slice(m_after, range.after));
        diff.compose();
        size_t a = range.before.start;
        size_t b = range.after.start;
        for (const auto& step : diff.getSes().getSequence()) {
            const size_t nextA = a + (step.second.type == dtl::SES_ADD ? 0 : 1);
            const size_t nextB = b + (step.second.type == dtl::SES_DELETE ? 0 : 1);
            if (step.second.type != dtl::SES_COMMON)
                report({{a, nextA}, {b, nextB}});
            a = nextA;
            b = nextB;
        }
    }

    /// A sample, chosen by content, of the runs that occur once; sorted by hash.
    static std::vector<Run> uniqueRuns(Sequence all, Span span)
    {
        std::vector<Run> runs;
        for (size_t at = span.start; at + anchorLength <= span.end; ++at) {
            uint64_t hash = 0;
            for (const uint64_t element : all.subspan(at, anchorLength))
                hash = (hash + element) * 0x9E3779B97F4A7C15;
            if (hash >> 62 == 0)
                runs.push_back({hash, static_cast<uint32_t>(at)});
        }
        std::ranges::sort(runs, {}, &Run::hash);
        std::vector<Run> unique;
        for (size_t i = 0; i < runs.size(); ++i) {
            if ((i == 0 || runs[i - 1].hash != runs[i].hash) &&
                (i + 1 == runs.size() || runs[i + 1].hash != runs[i].hash))
                unique.push_back(runs[i]);
        }
        return unique;
    }

    void split(Hunk range)
    {
        const std::vector<Run> theirs = uniqueRuns(m_after, range.after);
        std::vector<std::pair<size_t, size_t>> anchors;
        for (const Run& run : uniqueRuns(m_before, range.before)) {
            const auto twin = std::ranges::lower_bound(theirs, run.hash, {}, &Run::hash);
            if (twin != theirs.end() && twin->hash == run.hash)
                anchors.emplace_back(run.at, twin->at);
        }
        std::ranges::sort(anchors);

        // The longest chain of anchors that rises on both sides.
        std::vector<size_t> tails;
        std::vector<size_t> previous(anchors.size());
        for (size_t i = 0; i < anchors.size(); ++i) {
            const auto slot =
                std::ranges::lower_bound(tails, anchors[i].second, {}, [&](size_t k) { return anchors[k].second; });
            previous[i] = slot == tails.begin() ? SIZE_MAX : slot[-1];
            if (slot == tails.end())
                tails.push_back(i);
            else
                *slot = i;
        }
        for (size_t k = tails.size(); k > 1; --k)
            tails[k - 2] = previous[tails[k - 1]];

        for (const size_t index : tails) {
            const auto [a, b] = anchors[index];
            compare({{range.before.start, a}, {range.after.start, b}}, false);
            range.before.start = a;
            range.after.start = b;
        }
        compare(range, false);
    }

    Sequence m_before;
    Sequence m_after;
    std::vector<Hunk> m_hunks;
    size_t m_budget = 20 * largestExactJob;
};

/// A text cut into pieces, each with its hash.
struct Pieces {
    std::vector<uint64_t> hashes;
    std::vector<Span> spans;

    void add(std::string_view text, Span span)
    {
        spans.push_back(span);
        hashes.push_back(std::hash<std::string_view>()(span.in(text)));
    }

    Span bytes(Span pieces) const
    {
        if (pieces.size() > 0)
            return {spans[pieces.start].start, spans[pieces.end - 1].end};
        const size_t at = pieces.start > 0 ? spans[pieces.start - 1].end : 0;
        return {at, at};
    }
};

/// Some dozens of values each. Where one ends depends only on the bytes nearby, so that alike texts are cut alike.
Pieces passagesOf(std::string_view text)
{
    Pieces passages;
    size_t start = 0;
    uint64_t recent = 0;
    bool inString = false;
    for (size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        recent = (recent << 4) + static_cast<unsigned char>(text[at]);
        inString = inString != (text[at] == '"');
        if (text[at] == ',' && !inString && (recent * 0x9E3779B97F4A7C15 >> 60 == 0 || at - start > 4096))
            passages.add(text, {std::exchange(start, at + 1), at + 1});
    }
    passages.add(text, {start, text.size()});
    return passages;
}

Pieces wordsOf(std::string_view text, bool ignoreLayout)
{
    Pieces words;
    const auto isIdeograph = [&](size_t at) { return !isAscii(text[at]) && characterAt(text, at).code >= 0x2000; };
    bool inString = false;
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
        const char first = text[at];
        end = at + characterAt(text, at).size;
        if (isSpace(first)) {
            while (isSpace(byteAt(text, end)))
                ++end;
        } else if (isWordByte(first) && !isIdeograph(at)) {
            while (isWordByte(byteAt(text, end)) && !isIdeograph(end))
                end += characterAt(text, end).size;
        } else if (first == '\\' && isOneOf(byteAt(text, end), "\"\\n")) {
            ++end;
        }
        inString = inString != (first == '"');
        if (!ignoreLayout || inString || !isSpace(first))
            words.add(text, {at, end});
    }
    return words;
}

/// `"a": 1, "b"` less `"a": 1, ` is the same as less `a": 1, "`, but only the first is a member of the object.
void startAtQuote(Hunk& hunk, std::string_view before, std::string_view after, const Hunk& previous)
{
    const std::string_view changed = hunk.after.size() == 0 ? hunk.before.in(before) : hunk.after.in(after);
    const bool isOneSided = hunk.before.size() == 0 || hunk.after.size() == 0;
    if (isOneSided && changed.size() > 1 && changed.ends_with('"') && hunk.before.start > previous.before.end &&
        hunk.after.start > previous.after.end && before[hunk.before.start - 1] == '"' &&
        after[hunk.after.start - 1] == '"' && isOneOf(changed[changed.size() - 2], ", \t\n"))
        hunk = {{hunk.before.start - 1, hunk.before.end - 1}, {hunk.after.start - 1, hunk.after.end - 1}};
}

std::vector<Hunk> diffPieces(const Pieces& before, const Pieces& after)
{
    std::vector<Hunk> hunks = diffSequences(before.hashes, after.hashes);
    for (Hunk& hunk : hunks)
        hunk = {before.bytes(hunk.before), after.bytes(hunk.after)};
    return hunks;
}

} // namespace

std::vector<Hunk> diffSequences(Sequence before, Sequence after)
{
    return Differ(before, after).run();
}

std::vector<Hunk> diffWords(std::string_view before, std::string_view after, bool ignoreLayout)
{
    // Words take ten times the memory of their text, so of long texts only the passages that differ are cut up.
    constexpr size_t longestCutWhole = 500'000;
    const std::vector<Hunk> parts = before.size() + after.size() > longestCutWhole
                                        ? diffPieces(passagesOf(before), passagesOf(after))
                                        : std::vector<Hunk>{{{0, before.size()}, {0, after.size()}}};
    const auto within = [](Span part, Span span) { return Span{part.start + span.start, part.start + span.end}; };
    std::vector<Hunk> hunks;
    for (const Hunk& part : parts) {
        for (const Hunk& hunk :
             diffPieces(wordsOf(part.before.in(before), ignoreLayout), wordsOf(part.after.in(after), ignoreLayout)))
            hunks.push_back({within(part.before, hunk.before), within(part.after, hunk.after)});
    }
    for (size_t i = 0; i < hunks.size(); ++i)
        startAtQuote(hunks[i], before, after, i > 0 ? hunks[i - 1] : Hunk());
    return hunks;
}

} // namespace mendbench::json
