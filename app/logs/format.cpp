#include "logs/format.h"

#include "logs/calls/finder.h"
#include "logs/calls/names.h"
#include "system/files.h"
#include "json/pointer.h"
#include "json/recovery.h"

#include <utility>

namespace mendbench::logs {
namespace {

using namespace json;

const std::map<std::string_view, Paths Format::*> fields = {
    {"when", &Format::when},
    {"calls", &Format::calls},
    {"text", &Format::text},
    {"output", &Format::text},
    {"stop", &Format::stop},
    {"input", &Format::input},
    {"system", &Format::system},
    {"expected", &Format::expected},
    {"tool", &Format::tool},
    {"id", &Format::id},
    {"model", &Format::model},
    {"time", &Format::time},
    {"schema", &Format::schema},
    {"error", &Format::error},
    {"attempt", &Format::attempt},
    {"steps", &Format::steps},
    {"chat", &Format::chat},
    {"input_tokens", &Format::inputTokens},
    {"output_tokens", &Format::outputTokens},
};

/// Likeliest first, in lower case and without separators. The first of each also serves where no sample has the field.
const std::map<std::string_view, std::vector<std::string_view>> usualNames = {
    {"input", {"input", "messages", "prompt", "userprompt", "question", "query"}},
    {"system", {"system", "systemprompt", "systemmessage", "systeminstruction"}},
    {"expected", {"expected", "expectedoutput", "expectedanswer", "groundtruth"}},
    {"tool", {"tool", "toolname"}},
    {"id", {"id", "requestid", "customid", "traceid", "runid", "recordid", "caseid", "uuid"}},
    {"model", {"model", "modelname", "modelid", "engine", "deployment"}},
    {"time",
     {"time", "timestamp", "ts", "createdat", "created", "datetime", "date", "starttime", "asctime", "datetimeutc"}},
    {"schema", {"schema", "jsonschema", "responseschema", "responseformat", "schemajson", "tools"}},
    {"attempt", {"attempt", "attemptnumber", "attemptno", "retry", "retrycount", "try"}},
    {"stop", {"finishreason", "stopreason", "donereason", "finish"}},
    {"error", {"error", "errormessage", "exception"}},
    {"input_tokens", {"inputtokens", "prompttokens", "tokensin"}},
    {"output_tokens", {"outputtokens", "completiontokens", "tokensout"}},
};

/// Whether a path leads into a schema, an input or an expected answer, whose keys say nothing of the record.
bool liesInContent(const std::string& path)
{
    const size_t slash = path.find('/');
    const auto isNameOf = [&](std::string_view role) {
        return std::ranges::count(usualNames.at(role), simpleName(path.substr(0, slash))) > 0;
    };
    return slash != std::string::npos &&
           (lowerAscii(path).contains("schema/") || isNameOf("expected") || isNameOf("input"));
}

/// A nested key that few of the records with its container have is data, and not a field of the log.
bool isStray(const std::string& path, std::span<const OwnedDocument> samples)
{
    const auto having = [&](std::string_view pointer) {
        return std::ranges::count_if(
            samples, [&](const Document& sample) { return resolve(sample.root(), pointer) != nullptr; });
    };
    const size_t slash = path.find('/');
    return slash != std::string::npos && 4 * having('/' + path) < having('/' + path.substr(0, slash));
}

void collectPaths(const Value& object, const std::string& prefix, int depth, std::vector<std::string>& paths)
{
    constexpr size_t mostPaths = 200;
    for (const auto [key, value] : object.members()) {
        if (key.text() == surroundingsKey)
            continue;
        const std::string path = childPointer(prefix, key.text());
        if (paths.size() < mostPaths && std::ranges::find(paths, path.substr(1)) == paths.end())
            paths.push_back(path.substr(1));
        if (depth > 1)
            collectPaths(value, path, depth - 1, paths);
    }
}

std::string guessOutput(std::span<const OwnedDocument> samples, const std::vector<std::string>& paths)
{
    // Text that looks like JSON is the best sign, then any value under a usual name at the top.
    std::vector<std::string> best;
    int bestScore = 0;
    for (const std::string& path : paths) {
        const std::string name = lastToken(path);
        if (simpleName(path) == "output")
            return path;
        const auto jsonText = [&](const Document& sample) {
            const Value* value = resolve(sample.root(), path);
            return value && value->isString() && value->text().find_first_of("{[") != std::string_view::npos;
        };
        const bool nested = path.contains('/');
        const bool looksLikeJson = 2 * std::ranges::count_if(samples, jsonText) >= std::ssize(samples);
        const bool usual = isUsualOutputName(name);
        const int score = looksLikeJson && usual                    ? 3
                          : looksLikeJson && endsInOutputWord(name) ? 2
                          : usual && !nested                        ? 1
                                                                    : 0;
        if (score > bestScore)
            best.clear();
        if (score >= std::max(bestScore, 1))
            best.push_back(path);
        bestScore = std::max(bestScore, score);
    }
    if (paths.empty() && !samples.empty() && samples[0].root().isString())
        return ".";
    return best.size() == 1 ? best[0] : "";
}

} // namespace

bool Format::reads(std::string_view key) const
{
    return std::ranges::any_of(fields, [&](const auto& entry) {
        const auto member = entry.second;
        const bool holdsOutput = member == &Format::text || member == &Format::calls;
        return member != &Format::when && std::ranges::any_of(this->*member, [&](const Path& path) {
                   return path.startsAt(key) && (holdsOutput || path.steps() <= 1);
               });
    });
}

const std::vector<Format>& knownFormats()
{
    static const std::vector<Format> formats = [] {
        const OwnedDocument list(system::readTextFile(":/log-formats.json"));
        std::vector<Format> all;
        for (const Value& entry : list.root().items()) {
            Format& format = all.emplace_back(Format{std::string(entry.find("name")->text())});
            for (const auto [key, value] : entry.members()) {
                for (const Value* path = value.isArray() ? &value + 1 : &value;
                     fields.contains(key.text()) && path != value.after(); ++path)
                    (format.*fields.at(key.text())).emplace_back(std::string(path->text()));
            }
        }
        return all;
    }();
    return formats;
}

const Format* recogniseFormat(const Value& record, PathWalker& walker)
{
    for (const Format& format : knownFormats()) {
        if (record.isObject() &&
            std::ranges::all_of(format.when, [&](const Path& path) { return walker.reaches(record, path); }))
            return &format;
    }
    return nullptr;
}

bool isOwnExport(const Value& record)
{
    return (record.find("verdict") && record.find("problems")) || (record.find("outcome") && record.find("steps"));
}

std::vector<std::string> fieldPaths(std::span<const OwnedDocument> samples)
{
    std::vector<std::string> paths;
    for (const int depth : {1, 3}) {
        for (const Document& sample : samples)
            collectPaths(sample.root(), "", depth, paths);
    }
    return paths;
}

Mapping guessMapping(std::span<const OwnedDocument> samples, Mapping given)
{
    const std::vector<std::string> paths = fieldPaths(samples);
    // People write a nested field with dots as often as with slashes.
    for (auto& [role, path] : given) {
        std::string slashed = path;
        std::ranges::replace(slashed, '.', '/');
        const bool literal =
            std::ranges::any_of(paths, [&](const std::string& known) { return lowerAscii(known) == lowerAscii(path); });
        path = literal || path == "." || path.contains('/') ? path : slashed;
    }
    given.try_emplace("output", guessOutput(samples, paths));
    const std::string output = given["output"];
    for (const auto& [role, names] : usualNames) {
        for (const std::string_view name : names) {
            const auto found = std::ranges::find_if(paths, [&, role = role](const std::string& path) {
                const bool insideValue = path.starts_with(output + "/") || liesInContent(path);
                // Deeper in a record, these names mean other things too often.
                const bool tooDeep = isOneOf(role, {"input", "system", "expected", "tool"}) && path.contains('/');
                return output != "." && path != output && !insideValue && !tooDeep &&
                       simpleName(lastToken(path)) == name && (!path.ends_with("/id") && !path.ends_with("/error")) &&
                       !isStray(path, samples);
            });
            if (found != paths.end())
                given.try_emplace(std::string(role), *found);
        }
    }
    return given;
}

Format formatFor(const Mapping& mapping)
{
    Format format{"plain"};
    const bool wholeRecord = mapping.contains("output") && mapping.at("output") == ".";
    for (const std::string_view role : roles) {
        // Optional fields may first appear long after the samples.
        const auto given = mapping.find(std::string(role));
        const std::string path = given != mapping.end() ? given->second
                                 : wholeRecord          ? ""
                                 : role == "stop"       ? "finish_reason"
                                                        : std::string(role);
        if (!path.empty() && role != "records")
            (format.*fields.at(role)).emplace_back(path);
    }
    format.chat.emplace_back("chat_turn");
    // Each item that "*" finds is an output of its own.
    format.spreads = !format.text.empty() && format.text[0].spreads();
    if (format.spreads)
        format.calls = std::exchange(format.text, {});
    return format;
}

Format formatForCalls(const Mapping& mapping)
{
    Format format{.name = "model calls", .findsCalls = true};
    Mapping paths = mapping;
    paths.try_emplace("attempt", "attempt");
    for (const auto& [role, path] : paths) {
        if (!path.empty() && fields.contains(role))
            (format.*fields.at(role)).emplace_back(path);
    }
    return format;
}

std::optional<Format> recogniseLog(std::span<const OwnedDocument> samples, const Mapping& mapping)
{
    PathWalker walker;
    for (const Document& sample : samples) {
        if (const Format* known = recogniseFormat(sample.root(), walker))
            return *known;
    }
    CallFinder finder;
    bool shaped = false;
    bool showsFormats = false;
    bool anyJson = false;
    for (const Document& sample : samples) {
        if (isOwnExport(sample.root()))
            return std::nullopt;
        for (const Call& call : finder.find(sample.root())) {
            showsFormats |=
                call.facts.has(Fact::Schema) || call.facts.has(Fact::Tools) || call.facts.has(Fact::JsonMode);
            anyJson |= holdsJson(call.reply.words());
        }
        shaped |= finder.foundShapes();
    }
    if (!shaped)
        return std::nullopt;
    Format format = formatForCalls(mapping);
    // Where a log has JSON replies and never says that any was asked for, its silence about the others means nothing.
    format.tellsChatApart = showsFormats || !anyJson;
    return format;
}

} // namespace mendbench::logs
