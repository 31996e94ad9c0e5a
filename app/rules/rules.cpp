#include "rules/rules.h"

#include "json/pointer.h"

#include <QCoreApplication>
#include <QJSEngine>
#include <QThread>

#include <charconv>
#include <condition_variable>
#include <thread>

namespace mendbench::rules {
namespace {

using namespace json;
using namespace std::chrono_literals;

constexpr auto timeLimit = 1s;
constexpr std::string_view blame = "rule ";

/// One thread's engine, with a watchdog that interrupts a call that outlasts the limit.
class Sandbox {
public:
    static Sandbox& forThisThread()
    {
        if (!current) {
            current = std::make_unique<Sandbox>();
            // The main thread's variables outlive the application, which an engine must not.
            if (QThread::currentThread() == QCoreApplication::instance()->thread())
                qAddPostRoutine([] { current.reset(); });
        }
        return *current;
    }

    Sandbox()
        : m_parse(m_engine.evaluate("JSON.parse"))
        ,
        // The expression is compiled by Function, so it cannot close its own wrapper and run early.
        m_compile(m_engine.evaluate(R"js((function (expression) {
              const sum = (list, key) => Number(list.reduce((total, item) =>
                  total + (key === undefined ? item : typeof key === "function" ? key(item) : item[key]), 0).toPrecision(15));
              const isRecord = value => value !== null && typeof value === "object" && !Array.isArray(value);
              const test = Function("$keys", "$names", "with ($keys) with ($names) return (" + expression + "\n);");
              return (value, parent, root) => {
                  try {
                      return [test(isRecord(value) ? value : isRecord(parent) ? parent : {}, {value, parent, root, sum})];
                  } catch (error) {
                      return String(error);
                  }
              };
          }))js"))
        , m_watchdog([this](const std::stop_token& stop) { watch(stop); })
    {
    }

    QJSValue parse(std::string_view text) const { return m_parse.call({QString::fromUtf8(text.data(), text.size())}); }

    QJSValue compiled(const std::string& expression)
    {
        if (m_functions.size() > 500)
            m_functions.clear();
        const auto [entry, added] = m_functions.try_emplace(expression);
        if (added)
            entry->second = call(m_compile, {QString::fromStdString(expression)}).value_or(QJSValue());
        return entry->second;
    }

    /// Nothing if the call ran out of time.
    std::optional<QJSValue> call(const QJSValue& function, const QJSValueList& arguments)
    {
        std::unique_lock lock(m_mutex);
        m_deadline = std::chrono::steady_clock::now() + timeLimit;
        if (std::exchange(m_idle, false))
            m_wake.notify_one();
        lock.unlock();
        QJSValue result = function.call(arguments);
        lock.lock();
        m_deadline.reset();
        if (!m_engine.isInterrupted())
            return result;
        m_engine.setInterrupted(false);
        return std::nullopt;
    }

private:
    static thread_local std::unique_ptr<Sandbox> current;

    void watch(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        while (m_wake.wait(lock, stop, [this] { return !m_idle; }) && !stop.stop_requested()) {
            m_wake.wait_for(lock, stop, 50ms, [] { return false; });
            m_idle = !m_deadline;
            if (m_deadline && *m_deadline < std::chrono::steady_clock::now())
                m_engine.setInterrupted(true);
        }
    }

    QJSEngine m_engine;
    QJSValue m_parse;
    QJSValue m_compile;
    std::map<std::string, QJSValue> m_functions;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::optional<std::chrono::steady_clock::time_point> m_deadline;
    bool m_idle = true;
    std::jthread m_watchdog;
};

thread_local std::unique_ptr<Sandbox> Sandbox::current;

struct Target {
    const Value* value;
    QJSValue script;
    QJSValue parent;
};

std::vector<Target> findTargets(const Target& root, std::string_view place)
{
    std::vector<Target> targets{root};
    place = trimmed(place);
    for (const std::string& token : pointerTokens(place == "/" ? "" : place)) {
        std::vector<Target> next;
        for (const Target& target : targets) {
            for (const auto [key, value] : target.value->members()) {
                if (token == "*" || token == key.text())
                    next.push_back({&value,
                                    target.script.property(QString::fromUtf8(key.text().data(), key.text().size())),
                                    target.script});
            }
            quint32 index = 0;
            for (const Value& item : target.value->items()) {
                if (token == "*" || token == std::to_string(index))
                    next.push_back({&item, target.script.property(index), target.script});
                ++index;
            }
        }
        targets = std::move(next);
    }
    return targets;
}

} // namespace

std::vector<Rule> parseRules(std::string_view text)
{
    const Document document(text);
    if (!document.ok())
        throw std::runtime_error(concat("the rules are not JSON: ", schema::judge(text, {}).headline()));
    const Value* list = document.root().find("rules") ? document.root().find("rules") : &document.root();
    if (!list->isArray())
        throw std::runtime_error(R"(the rules must be a list of {"place", "expression", "message"})");
    std::vector<Rule> rules;
    for (const Value& entry : list->items()) {
        const std::string name = concat(blame, std::to_string(rules.size() + 1));
        Rule& rule = rules.emplace_back();
        for (const auto [key, value] : entry.members()) {
            std::string* field = key.text() == "place"        ? &rule.place
                                 : key.text() == "expression" ? &rule.expression
                                 : key.text() == "message"    ? &rule.message
                                                              : nullptr;
            if (!field)
                throw std::runtime_error(
                    concat(name, " has ", preview(key), R"(; expected only "place", "expression" and "message")"));
            if (!value.isString())
                throw std::runtime_error(concat(name, ": ", preview(key), " must be text; found ", preview(value)));
            *field = value.text();
        }
        if (isBlank(rule.expression))
            throw std::runtime_error(name + R"( has no "expression")");
        if (const std::string error = syntaxError(rule.expression); !error.empty())
            throw std::runtime_error(concat(name, ": ", error));
    }
    return rules;
}

std::string syntaxError(const std::string& expression)
{
    const QJSValue function = Sandbox::forThisThread().compiled(expression);
    return function.isCallable() ? "" : function.toString().toStdString();
}

ScriptRules::ScriptRules(std::vector<Rule> rules)
    : m_rules(std::move(rules))
    , m_timeouts(m_rules.size())
{
}

repair::CompiledRecipe compile(repair::Recipe recipe, schema::Sources sources)
{
    const auto compileRules = [](const std::vector<Rule>& rules) { return std::make_shared<const ScriptRules>(rules); };
    return repair::CompiledRecipe(std::move(recipe), {std::move(sources), compileRules});
}

std::vector<schema::RuleSet::Failure> ScriptRules::check(const Document& document) const
{
    constexpr int mostTimeouts = 3;
    Sandbox& sandbox = Sandbox::forThisThread();
    const Target root{&document.root(), sandbox.parse(document.text()), {}};
    std::vector<Failure> failures;
    for (size_t i = 0; i < m_rules.size(); ++i) {
        const Rule& rule = m_rules[i];
        if (isBlank(rule.expression))
            continue;
        const auto fault = [&](std::string_view reason) {
            return schema::EvaluationError(concat(blame, std::to_string(i + 1), " is at fault: ", reason));
        };
        const QJSValue function = sandbox.compiled(rule.expression);
        if (!function.isCallable())
            throw fault(function.toString().toStdString());
        for (const Target& target : findTargets(root, rule.place)) {
            const auto result = m_timeouts[i] < mostTimeouts
                                    ? sandbox.call(function, {target.script, target.parent, root.script})
                                    : std::nullopt;
            if (!result) {
                ++m_timeouts[i];
                throw fault("it ran past the limit of 1 second");
            }
            if (!result->isArray())
                throw fault(shortened(result->toString().toStdString(), 200));
            if (result->property(0).isUndefined())
                throw fault("it gave undefined, not true or false");
            if (!result->property(0).toBool())
                failures.push_back({target.value, isBlank(rule.message) ? "expected " + rule.expression : rule.message,
                                    rule.expression});
        }
    }
    return failures;
}

std::optional<size_t> blamedRule(std::string_view error)
{
    size_t number = 0;
    if (error.starts_with(blame))
        std::from_chars(error.data() + blame.size(), error.data() + error.size(), number);
    return number > 0 ? std::optional(number - 1) : std::nullopt;
}

} // namespace mendbench::rules
