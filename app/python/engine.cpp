// The module mendbench._engine. mendbench/_engine.pyi describes it; the package round it is what users call.

#include "protocol/chat.h"
#include "protocol/reply_decoder.h"
#include "protocol/server_errors.h"
#include "repair/run_json.h"
#include "repair/stored_form.h"
#include "repair/strategy.h"
#include "rules/rules.h"
#include "rules/sandbox.h"
#include "json/pointer.h"
#include "json/yaml.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace mendbench::python {
namespace {

namespace nb = nanobind;
using namespace repair;
using json::concat;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A model's text crosses as bytes, since it need not be valid UTF-8.
std::string textOfBytes(const nb::bytes& bytes)
{
    return {bytes.c_str(), bytes.size()};
}

nb::bytes bytesOf(std::string_view text)
{
    return nb::bytes(text.data(), text.size());
}

template <typename Work>
auto withoutGil(Work work)
{
    const nb::gil_scoped_release released;
    return work();
}

/// Asks a Python function what a type has against an output. It gives the steps to each value, with a message.
class PythonArbiter final : public schema::RuleSet {
public:
    explicit PythonArbiter(nb::callable objections)
        : m_objections(std::move(objections))
    {
    }
    ~PythonArbiter() override
    {
        const nb::gil_scoped_acquire held;
        m_objections.reset();
    }

    Findings check(const json::Document& document) const override
    {
        Findings findings;
        for (const auto& [steps, message] : ask(document.text())) {
            const json::Value* value = &document.root();
            // Some steps name a union's member or a key that is missing, and lead nowhere.
            for (const std::string& step : steps) {
                if (const json::Value* inner = json::resolve(*value, json::childPointer("", step)))
                    value = inner;
            }
            // The fields that a rule names are the ones that are asked about, and here only the message names any.
            findings.failures.push_back({value, message, message});
        }
        return findings;
    }

private:
    using Objections = std::vector<std::pair<std::vector<std::string>, std::string>>;

    Objections ask(std::string_view output) const
    {
        const nb::gil_scoped_acquire held;
        const nb::object answer = m_objections(bytesOf(output));
        if (nb::isinstance<nb::str>(answer))
            throw schema::EvaluationError(nb::cast<std::string>(answer));
        return nb::cast<Objections>(answer);
    }

    nb::callable m_objections;
};

/// A recipe as it is used with a model and, as on the command line, with a ceiling of 0 without one.
struct Recipes {
    CompiledRecipe withModel;
    CompiledRecipe alone;

    Recipes(std::string_view stored, Environment environment)
        : withModel(recipeFrom(json::parseJson(stored)), std::move(environment))
    {
        requireSound();
        Recipe local = *withModel;
        local.ceiling = 0;
        alone = withModel.changedTo(std::move(local));
    }

    void requireSound() const
    {
        const schema::Schema& schema = *withModel.contract().schema;
        if (!schema.ok() && !schema.awaitsTool())
            throw std::invalid_argument("the schema is broken: " + schema.error());
        for (const auto& [number, rule] : std::views::enumerate(withModel->rules)) {
            if (const std::string fault = rules::faultIn(rule, schema); !fault.empty())
                throw std::invalid_argument(concat("rule ", std::to_string(number + 1), " is at fault: ", fault));
        }
        if (findBuiltInPrompt(withModel->prompt.name) &&
            *findBuiltInPrompt(withModel->prompt.name) == withModel->prompt)
            return;
        for (const schema::Diagnostic& fault : checkTemplate(withModel->prompt.text)) {
            if (!fault.warning)
                throw std::invalid_argument("the prompt is broken: " + fault.message);
        }
    }
};

/// A run, and its result once it has ended.
struct Job {
    Run run;
    Result result;
};

Case caseOf(const nb::bytes& output, const nb::bytes& input, std::string tool, std::string stopReason)
{
    Case subject{.input = textOfBytes(input),
                 .output = textOfBytes(output),
                 .tool = std::move(tool),
                 .stopReason = std::move(stopReason)};
    subject.truncated = leavesUnfinished(subject.stopReason);
    return subject;
}

/// The text that judges the case alike when its line is opened as a log. Empty if that would take other files.
std::string schemaForLog(const schema::Schema& schema)
{
    if (!schema.referredFiles().empty())
        return {};
    return schema.ok() && schema.tools().empty() && !schema.parts().empty() ? schema.ownPromptText() : schema.text();
}

std::string lineOf(const Job& job, std::string id, std::string model, int64_t time, std::string fields)
{
    Case subject = job.run.subject();
    std::tie(subject.id, subject.model, subject.time, subject.fields) =
        std::tuple(std::move(id), std::move(model), time, std::move(fields));
    subject.schema = schemaForLog(*job.run.contract().schema);
    std::string line;
    json::Writer writer(line);
    writer.line([&] {
        writeId(writer, subject, false);
        writeRun(writer, job.run, job.result);
        writeOrigin(writer, subject);
    });
    return line;
}

template <typename Fill>
std::string objectText(Fill fill)
{
    std::string text;
    json::Writer writer(text);
    writer.object([&] { fill(writer); });
    return text;
}

void bindRecipes(nb::module_& module)
{
    module.def("read_workspace", [](const nb::bytes& text) {
        const json::Json stored = parseStoredWorkspace(textOfBytes(text));
        return std::pair(json::dump(toJson(recipeFrom(stored.at("recipe")))), stored.value("schema_file", ""));
    });
    module.def("built_in_prompt", [](std::string_view name) {
        const Prompt* prompt = findBuiltInPrompt(name);
        return prompt ? std::optional(prompt->text) : std::nullopt;
    });
    module.def("json_if_yaml", [](std::string text) { return json::jsonIfYaml(std::move(text)); });
    module.def("home_of", &schema::homeOf);
    module.def("set_rules_program", &rules::setSandboxProgram, WithoutGil());

    nb::class_<Recipes>(module, "Recipe")
        .def(
            "__init__",
            [](Recipes* self, std::string_view stored, std::string folder, std::string home,
               std::optional<nb::callable> objections) {
                Environment environment = rules::environment({std::move(folder), {}, std::move(home)});
                if (objections)
                    environment.arbiter = std::make_shared<const PythonArbiter>(std::move(*objections));
                const nb::gil_scoped_release released;
                new (self) Recipes(stored, std::move(environment));
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("check",
             [](const Recipes& self, const nb::bytes& output, std::string tool, std::string stopReason) {
                 Case subject = caseOf(output, nb::bytes(""), std::move(tool), std::move(stopReason));
                 const nb::gil_scoped_release released;
                 const schema::Contract contract = self.alone.contractFor(subject);
                 schema::Judgement judgement = isChatTurn(subject, *contract.schema)
                                                   ? schema::Judgement{schema::Verdict::Text}
                                                   : schema::judge(subject.output, contract);
                 judgement.cutOff |= subject.truncated && judgement.verdict == schema::Verdict::Syntax;
                 return objectText([&](json::Writer& writer) { writeJudgement(writer, judgement); });
             })
        .def("start", [](const Recipes& self, const nb::bytes& output, const nb::bytes& input, std::string tool,
                         std::string stopReason, bool withModel) {
            Case subject = caseOf(output, input, std::move(tool), std::move(stopReason));
            const nb::gil_scoped_release released;
            return Job{Run(std::move(subject), withModel ? self.withModel : self.alone)};
        });
}

void bindRuns(nb::module_& module)
{
    nb::class_<Request>(module, "Request")
        .def_prop_ro("messages",
                     [](const Request& self) {
                         return json::dump(protocol::Chat({}, protocol::JsonMode::Off).body(self)["messages"]);
                     })
        .def_ro("constraint", &Request::constraint)
        .def_ro("wants_constraint", &Request::wantsConstraint)
        .def_ro("least_token_cap", &Request::leastTokenCap)
        .def_ro("model", &Request::model)
        .def("unconstrained", &Request::unconstrained);

    nb::class_<Reply>(module, "Reply")
        .def(
            "__init__",
            [](Reply* self, const nb::bytes& text, std::string_view stopReason, Tokens input, Tokens output) {
                const Ending ending = endingOf(stopReason);
                new (self) Reply{textOfBytes(text), ending,
                                 ending == Ending::Failed ? "the reply ended with " + json::quote(stopReason) : "",
                                 input, output};
            },
            nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none())
        .def_static(
            "decode",
            [](std::string_view body, bool anthropic) {
                protocol::ReplyDecoder decoder(anthropic ? protocol::Api::Anthropic : protocol::Api::OpenAi);
                decoder.feed(body);
                Reply reply = decoder.finish();
                if (reply.error.empty() && !decoder.errorBody().empty())
                    reply.error = protocol::serverMessage(decoder.errorBody());
                return reply;
            },
            WithoutGil())
        .def_static("rejected", &protocol::rejectedGeneration)
        .def_prop_ro("is_attempt", &Reply::isAttempt)
        .def_rw("model", &Reply::model)
        .def_rw("seconds", &Reply::seconds)
        .def_rw("constraint", &Reply::constraint);

    nb::class_<Job>(module, "Run")
        .def(
            "next_request",
            [](const Job& self) {
                return self.run.needsCall() && !self.run.failedCall() ? std::optional(nextRequest(self.run))
                                                                      : std::nullopt;
            },
            WithoutGil())
        .def(
            "accept", [](Job& self, const Request& request, const Reply& reply) { self.run.accept(request, reply); },
            WithoutGil())
        .def("fail", [](Job& self, const std::string& error) { self.run.failCall(error); })
        .def("finish",
             [](Job& self) {
                 self.result = withoutGil([&] { return self.run.result(); });
                 return std::tuple(outcomeName(self.result.outcome), bytesOf(self.run.steps()[self.result.step].output),
                                   self.result.calls);
             })
        .def(
            "details",
            [](const Job& self) {
                return objectText([&](json::Writer& writer) {
                    writeRun(writer, self.run, self.result);
                    writer.field("descriptions", self.result.changes | std::views::transform([](const Change& change) {
                                                     return describe(change);
                                                 }) | std::ranges::to<std::vector>());
                });
            },
            WithoutGil())
        .def("log_line", &lineOf, WithoutGil());
}

void bindChat(nb::module_& module)
{
    using protocol::Chat;
    module.attr("ANTHROPIC_TOKEN_CAP") = protocol::anthropicDefaultCap;
    module.def("may_be_constraint", [](long status, const std::string& body) {
        return protocol::explainStatus(status, body, "").mayBeConstraint;
    });
    nb::enum_<protocol::JsonMode>(module, "JsonMode")
        .value("auto", protocol::JsonMode::Auto)
        .value("json", protocol::JsonMode::Json)
        .value("schema", protocol::JsonMode::Schema)
        .value("off", protocol::JsonMode::Off);
    nb::class_<Chat>(module, "Chat")
        .def("__init__",
             [](Chat* self, bool anthropic, std::string host, protocol::JsonMode mode) {
                 new (self) Chat({anthropic ? protocol::Api::Anthropic : protocol::Api::OpenAi, std::move(host)}, mode);
             })
        .def("constrains", &Chat::constrains)
        .def("note_taken", &Chat::noteTaken)
        .def("note_refused", &Chat::noteRefused)
        .def("body", [](const Chat& self, const Request& request) { return json::dump(self.body(request)); })
        .def("finish", &Chat::finish);
}

} // namespace
} // namespace mendbench::python

NB_MODULE(_engine, module)
{
    using namespace mendbench::python;
    // Compiled recipes are cached until the interpreter ends.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = MENDBENCH_VERSION;
    bindRuns(module);
    bindRecipes(module);
    bindChat(module);
}
