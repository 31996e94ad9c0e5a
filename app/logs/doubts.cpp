#include "logs/doubts.h"

#include "logs/calls/names.h"

namespace mendbench::logs {
namespace {

using namespace json;

/// The key of the text inside an object that is only a holder: it has an output's name, the schema does not know it,
/// and it holds JSON itself or stands beside what a server reports.
std::string heldOutputIn(const Value& object, const Outline& outline)
{
    const bool reports = fieldNamed(object, {"usage", "finishreason", "stopreason", "statuscode", "latency",
                                             "latencyms", "tokens", "tokenusage", "headers"}) != nullptr;
    for (const auto [key, value] : object.members()) {
        const bool named = isUsualOutputName(key.text()) || endsInOutputWord(key.text()) || key.text() == "body";
        if (named && !outline.declares(key.text()) && (reports || (value.isString() && holdsJson(value.text()))))
            return std::string(key.text());
    }
    return {};
}

/// What the samples of a file show about its guessed field.
struct Evidence {
    size_t outputs = 0;
    size_t withJson = 0;
    size_t withKeys = 0;
    size_t likeSchema = 0;
    size_t unchecked = 0;
    size_t holders = 0;
    std::string heldKey;

    void add(const Record& record, bool isParsed, const schema::Schema& schema)
    {
        const Outline& outline = schema.ok() ? schema.outline() : Outline::anything();
        const Document parsed(record.output);
        const std::string folded = foldCase(record.output);
        const bool like = std::ranges::any_of(
            outline.members, [&](const auto& member) { return folded.contains(foldCase(member.first)); });
        const std::string held = parsed.ok() ? heldOutputIn(parsed.root(), outline) : "";
        ++outputs;
        withJson += holdsJson(record.output) || parsed.ok() ? 1 : 0;
        withKeys += outline.members.empty() ? 0 : 1;
        likeSchema += like ? 1 : 0;
        unchecked += isParsed && isBlank(schema.text()) ? 1 : 0;
        holders += held.empty() ? 0 : 1;
        heldKey = held.empty() ? heldKey : held;
    }

    /// Completes "the field …"; empty if there is no doubt. A field that is called "output" needs a strong reason.
    std::string doubt(bool isCalledOutput, bool hasRules) const
    {
        if (outputs > 0 && 2 * holders > outputs)
            return concat("seems to hold the output, under ", quote(heldKey), ", rather than to be it");
        if (outputs == 0 || isCalledOutput)
            return {};
        if (withJson == 0 && likeSchema == 0)
            return "holds no JSON in the first records, so it may be a prompt or a message";
        if (withKeys == outputs && likeSchema == 0)
            return "has none of the schema's keys in the first records";
        return unchecked == outputs && !hasRules ? "is JSON already and there is no schema, so nothing would be checked"
                                                 : "";
    }
};

} // namespace

void questionGuesses(const Log& log, const repair::CompiledRecipe& recipe, bool schemaFits)
{
    RecordReader reader(RecordReader::ForChecking);
    PathWalker walker;
    for (const auto& file : log) {
        if (!file->isGuessed())
            continue;
        const std::string& field = file->mapping().at("output");
        const bool isCalledOutput = lowerAscii(field) == "output";
        Evidence evidence;
        Format format = file->format();
        format.isText = false;
        for (const std::string& sample : file->samples()) {
            const auto records = reader.read(sample, 1, format);
            const Value* root = reader.lastRead();
            if (records.empty() || !root || isOwnExport(*root) || !records[0].error.empty() ||
                isBlank(records[0].output))
                continue;
            walker.forget();
            const Value* value = walker.find(*root, format.text);
            if (isCalledOutput && value && value->isString())
                continue; // the plainest log
            const bool judged = schemaFits || recipe.usesOwnSchema(records[0]);
            evidence.add(records[0], schemaFits && value && value->isContainer(),
                         judged ? *recipe.contractFor(records[0]).schema : *schema::Contract::anySchema());
        }
        if (const std::string doubt = evidence.doubt(isCalledOutput, recipe.contract().rules != nullptr);
            !doubt.empty())
            throw UnknownFormat(*file, concat("the field ", quote(field), " ", doubt));
    }
}

} // namespace mendbench::logs
