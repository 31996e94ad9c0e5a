#include "repair/prompt.h"

namespace mendbench::repair {

const std::vector<Prompt>& builtInPrompts()
{
    // Small models tend to copy the output unchanged; on the tuning cases this wording did so least.
    static const std::string failure = "This JSON is wrong:\n{{output}}\n\n{{error}}\n\n";
    static const std::string request = "Write the corrected JSON on one line, with the other values unchanged.";
    static const std::string concise = "Schema: {{schema}}\n\n" + failure + request;
    // With the questions after the input, small models answer the input instead.
    static const std::string questions =
        "{{#system}}{{#asking}}Extract minified JSON, null if unknown.{{#questions}}\n"
        "\"{{name}}\"{{#mentioned}} ({{mentioned}}"
        "{{#unmentioned}}, other options: {{unmentioned}}{{/unmentioned}}){{/mentioned}}"
        "{{^mentioned}}{{#type}} ({{type}}){{/type}}{{/mentioned}}"
        "{{#description}}: {{description}}{{/description}}"
        "{{#default}}, default {{default}}{{/default}}"
        "{{#neighbours}}, beside {{neighbours}}{{/neighbours}}"
        "{{#found}}, was {{found}}{{/found}}"
        "{{#rule}}, but {{rule}}{{/rule}}"
        "{{/questions}}{{/asking}}{{/system}}\n"
        "{{#asking}}{{passages}}{{/asking}}"
        "{{^asking}}Type: {{types}}\n\n" +
        failure + request + "{{/asking}}";
    static const std::vector<Prompt> prompts = {
        {"questions", questions},
        {"again", "{{request}}"},
        {"concise", concise},
        {"focused", "{{#focus}}{{#needs_schema}}Schema: {{schema}}\n\n{{/needs_schema}}" + failure +
                        "Write only the corrected values on one line, as {{reply_form}}{{/focus}}{{^focus}}" + concise +
                        "{{/focus}}"},
        {"classic", "The following output failed validation.\n\n"
                    "Output:\n{{output}}\n\n"
                    "Error: {{brief_error}}\n\n"
                    "Schema: {{schema}}\n\n"
                    "Return only the corrected JSON."},
        {"blind", "Schema: {{schema}}\n\nThis JSON is wrong:\n{{output}}\n\n" + request},
        {"history", "Schema: {{schema}}\n\n{{#history}}" + failure +
                        "You were asked to correct it, and replied as follows.\n\n{{/history}}" + failure + request},
    };
    return prompts;
}

const Prompt* findBuiltInPrompt(std::string_view name)
{
    const auto found = std::ranges::find(builtInPrompts(), name, &Prompt::name);
    return found == builtInPrompts().end() ? nullptr : &*found;
}

} // namespace mendbench::repair
