#include "repair/prompt.h"

namespace mendbench::repair {

const std::vector<Prompt>& builtInPrompts()
{
    static const std::string concise = "Schema: {{schema}}\n\n"
                                       "Output:\n{{output}}\n\n"
                                       "Error:\n{{error}}\n\n"
                                       "Fix the error in the output and change nothing else. Reply with the JSON only.";
    static const std::vector<Prompt> prompts = {
        {"concise", concise},
        {"focused", "{{#focus}}{{#needs_schema}}Schema: {{schema}}\n\n{{/needs_schema}}"
                    "Output:\n{{output}}\n\n"
                    "Error:\n{{error}}\n\n"
                    "Reply with only the corrected values, as {{reply_form}}{{/focus}}{{^focus}}" + concise + "{{/focus}}"},
        {"classic", "The following output failed validation.\n\n"
                    "Output:\n{{output}}\n\n"
                    "Error: {{brief_error}}\n\n"
                    "Schema: {{schema}}\n\n"
                    "Return only the corrected JSON."},
        {"blind", "Schema: {{schema}}\n\n"
                  "Output:\n{{output}}\n\n"
                  "Make the output match the schema and change nothing else. Reply with the JSON only."},
        {"history", "Schema: {{schema}}\n\n"
                    "{{#history}}Output:\n{{output}}\n\nError:\n{{error}}\n\nYou were asked to fix it, and replied:\n\n{{/history}}"
                    "Output:\n{{output}}\n\n"
                    "Error:\n{{error}}\n\n"
                    "Fix the error in the output and change nothing else. Reply with the JSON only."},
    };
    return prompts;
}

const Prompt* findBuiltInPrompt(std::string_view name)
{
    const auto found = std::ranges::find(builtInPrompts(), name, &Prompt::name);
    return found == builtInPrompts().end() ? nullptr : &*found;
}

} // namespace mendbench::repair
