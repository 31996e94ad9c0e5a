// libFuzzer's entry point. FUZZ_TARGET names what to fuzz: parser, mend, readings, schema, stream or logs.

#include "logs/export.h"
#include "logs/index.h"
#include "protocol/reply_decoder.h"
#include "repair/strategy.h"
#include "schema/fields.h"
#include "schema/loosen.h"
#include "system/files.h"
#include "json/diff.h"
#include "json/layout.h"

#include <QTemporaryDir>

#include <nlohmann/json.hpp>
#include <print>

using namespace mendbench;

namespace {

void require(bool holds, const char* property)
{
    if (holds)
        return;
    std::println(stderr, "Broken property: {}", property);
    std::abort();
}

void requireInside(json::Span span, std::string_view text)
{
    require(span.start <= span.end && span.end <= text.size(), "a span lies inside its text");
}

schema::Judgement judged(std::string_view text, const schema::Contract& contract)
{
    schema::Judgement judgement = schema::judge(text, contract);
    require(judgement.problems.empty() == (judgement.valid() || judgement.verdict == schema::Verdict::Error),
            "a failure has a problem");
    for (const schema::Problem& problem : judgement.problems)
        requireInside(problem.span, text);
    return judgement;
}

void fuzzParser(std::string_view text)
{
    judged(text, {});
    size_t last = 0;
    for (const json::Break& one : json::breaksToIndent(text))
        require(std::exchange(last, one.offset) < one.offset && one.offset < text.size(),
                "breaks rise inside their text");
    json::pointerAt(text, text.size() / 2);
    require(json::Document(json::quote(text)).ok(), "any bytes can be quoted");
    const json::Document document(text);
    // nlohmann/json skips a byte order mark, stops at NUL, and refuses lone surrogates and numbers past a double.
    if (text.starts_with("\xEF\xBB\xBF") || text.contains('\0') || document.status() == json::ParseStatus::TooDeep)
        return;
    const bool mayDiffer =
        document.ok() && (json::lowerAscii(text).contains("\\ud") ||
                          std::any_of(&document.root(), document.root().after(), [](const json::Value& value) {
                              return value.isNumber() && (value.text().size() > 300 ||
                                                          value.text().find_first_of("eE") != std::string_view::npos);
                          }));
    require(mayDiffer || document.ok() == nlohmann::json::accept(text), "the verdict agrees with nlohmann/json");
}

void fuzzMend(std::string_view text)
{
    static const schema::Contract typed{std::make_shared<const schema::Schema>(
        R"({"type": "object", "properties": {"a": {"type": "string"}, "n": {"type": "integer"}, "e": {"enum": ["x", 1]},
            "list": {"type": "array", "items": {"$ref": "#"}}}, "required": ["a"], "additionalProperties": false})")};
    for (const schema::Contract& contract : {schema::Contract(), typed}) {
        const repair::Mending mending = repair::mend(text, contract);
        for (const repair::Fix& fix : mending.fixes) {
            requireInside(fix.before, text);
            requireInside(fix.after, mending.text);
        }
        require(!mending.changed() || json::Document(mending.text).ok(), "a mended text parses");
        const std::string final = mending.changed() ? mending.text : R"({"a": "x", "list": [{"a": "y"}], "n": 1})";
        for (const repair::Change& change : repair::listChanges(text, final, contract)) {
            require(!mending.changed() || !mending.passesSchema || !mending.doubts.empty() || change.faithful(),
                    "local mending that passes with no doubt is faithful");
            requireInside(change.beforeSpan.value_or(json::Span()), text);
            require(!change.restore || json::Document(json::applyEdits(final, {*change.restore})).ok(),
                    "a restored text parses");
        }
        json::diffWords(text, final, true);
    }
}

/// The input is a value's text, a NUL, and the text that a model gave for it, at places that want each kind of reading.
void fuzzReadings(std::string_view input)
{
    static const schema::Contract contract{std::make_shared<const schema::Schema>(
        R"({"properties": {"count": {"type": "integer"}, "price_usd": {"type": "number"}, "weight_kg": {"type": "number"},
            "share": {"type": "number", "maximum": 1}, "on": {"type": "boolean"}, "day": {"format": "date"},
            "at": {"format": "date-time"}, "clock": {"format": "iso-time"}, "country": {"enum": ["DE", "FR", "US"]},
            "state": {"enum": ["In progress", "Été", "EUR"]}, "tags": {"type": "array", "items": {"type": "string"}}}})")};
    const size_t split = std::min(input.find('\0'), input.size());
    const auto everywhere = [](std::string_view text) {
        std::vector<std::string> members;
        for (const auto& [key, outline] : contract.schema->outline().members)
            members.push_back(json::concat(json::quote(key), ":", json::quote(text)));
        return json::concat("{", json::joined(members, ","), "}");
    };
    const std::string output = everywhere(input.substr(0, split));
    const repair::Mending mending = repair::mend(output, contract);
    require(!mending.changed() || json::Document(mending.text).ok(), "a mended text parses");
    repair::listChanges(output, split < input.size() ? everywhere(input.substr(split + 1)) : mending.text, contract);
}

/// The input is a schema, a NUL, and an output.
void fuzzSchema(std::string_view input)
{
    const size_t split = std::min(input.find('\0'), input.size());
    const schema::Contract contract{std::make_shared<const schema::Schema>(std::string(input.substr(0, split)))};
    const std::string_view output = input.substr(std::min(split + 1, input.size()));
    for (const schema::Diagnostic& diagnostic : contract.schema->diagnostics())
        requireInside(diagnostic.span, contract.schema->text());
    schema::readFields(contract.schema->text(), contract.schema->rootPointer());
    for (const schema::Problem& problem : judged(output, contract).problems)
        loosen(*contract.schema, problem, output);
    repair::mend(output, contract);
    repair::Run run({.input = "a 1", .output = std::string(output)},
                    repair::CompiledRecipe({.schema = contract.schema->text()}));
    while (run.needsCall())
        run.accept(nextRequest(run), {.text = std::string(output)});
}

void fuzzStream(std::string_view body)
{
    for (const protocol::Api api : {protocol::Api::OpenAi, protocol::Api::Anthropic}) {
        protocol::ReplyDecoder whole(api);
        protocol::ReplyDecoder split(api);
        whole.feed(body);
        split.feed(body.substr(0, body.size() / 2));
        split.feed(body.substr(body.size() / 2));
        require(whole.finish().text == split.finish().text, "a split changes nothing");
    }
}

void fuzzLogs(std::string_view bytes)
{
    static const QTemporaryDir folder;
    QFile file(folder.filePath("log"));
    require(file.open(QIODevice::WriteOnly) && file.write(QByteArrayView(bytes).toByteArray()) >= 0 && file.flush(),
            "the input is written");
    try {
        logs::RecordJudge judge(repair::CompiledRecipe({.ownSchemas = true}));
        for (logs::RecordStream records(logs::openLog({file.fileName()})); const auto record = records.next();) {
            const std::string line =
                recordLine(*record, judge.judge(*record, schema::Detail::Full), logs::ExportFormat::Jsonl);
            require(json::Document(line).status() != json::ParseStatus::Invalid, "an export is JSON");
        }
    } catch (const logs::UnknownFormat&) {
        return;
    } catch (const system::FileError&) {
        return;
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    static const auto target =
        std::map<QString, void (*)(std::string_view)>{{"parser", fuzzParser},     {"mend", fuzzMend},
                                                      {"readings", fuzzReadings}, {"schema", fuzzSchema},
                                                      {"stream", fuzzStream},     {"logs", fuzzLogs}}
            .at(qEnvironmentVariable("FUZZ_TARGET"));
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}
