#include "ui/session/desk.h"

#include "rules/rules.h"

#include <QElapsedTimer>

namespace mendbench::ui {

using store::Workspace;

/// After a pause this long, typing starts a new undo step.
constexpr int mergeMilliseconds = 1000;

unsigned differences(const Workspace& one, const Workspace& other)
{
    const auto part = [](bool differs, Desk::Part bit) { return differs ? bit : 0U; };
    const repair::Recipe& a = one.recipe;
    const repair::Recipe& b = other.recipe;
    const unsigned named =
        part(a.schema != b.schema || a.schemaFiles != b.schemaFiles || a.formats != b.formats ||
                 a.schemaPart != b.schemaPart || one.schemaFile != other.schemaFile || one.withheld != other.withheld,
             Desk::Schema) |
        part(a.rules != b.rules, Desk::Rules) |
        part(a.prompt != b.prompt || a.laterModel != b.laterModel || one.prompts != other.prompts, Desk::Prompts) |
        part(a.fixes != b.fixes, Desk::Fixes) |
        part(a.ignored != b.ignored || one.decisions != other.decisions, Desk::Answers);
    return named |
           part(a != b && (named == 0 || a.ceiling != b.ceiling || a.mendLocally != b.mendLocally), Desk::Loop) |
           part(one.subject != other.subject, Desk::Output) | part(one.subject != other.subject, Desk::Input) |
           part(one.keptCases != other.keptCases || one.pinnedCases != other.pinnedCases ||
                    one.schemaVersions != other.schemaVersions,
                Desk::Saved) |
           part(one.logs != other.logs || one.logFields != other.logFields, Desk::Logs);
}

class Desk::SettingsCommand final : public QUndoCommand {
public:
    SettingsCommand(Desk& desk, const QString& description, Workspace after, QString mergeKey)
        : QUndoCommand(description)
        , m_desk(desk)
        , m_before(desk.settings())
        , m_after(std::move(after))
        , m_mergeKey(std::move(mergeKey))
    {
        m_age.start();
    }

    void redo() override { m_desk.applySettings(m_after); }
    void undo() override { m_desk.applySettings(m_before); }
    int id() const override { return m_mergeKey.isEmpty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = *static_cast<const SettingsCommand*>(other);
        if (next.m_mergeKey != m_mergeKey || m_age.restart() > mergeMilliseconds)
            return false;
        m_after = next.m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Desk& m_desk;
    Workspace m_before;
    Workspace m_after;
    QString m_mergeKey;
    QElapsedTimer m_age;
};

/// Holds only what changed, since a text may be megabytes long.
class Desk::TextCommand final : public QUndoCommand {
public:
    TextCommand(Desk& desk, Part part, const json::Edit& edit)
        : QUndoCommand(part == Output ? Desk::tr("Edit Output") : Desk::tr("Edit Input"))
        , m_desk(desk)
        , m_part(part)
        , m_start(edit.span.start)
        , m_removed(edit.span.in(desk.textOf(part)))
        , m_added(edit.text)
    {
        m_age.start();
    }

    void redo() override { exchange(m_removed, m_added); }
    void undo() override { exchange(m_added, m_removed); }
    int id() const override { return m_merged || (m_added.size() <= 4 && m_removed.size() <= 4) ? 2 : -1; }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = *static_cast<const TextCommand*>(other);
        const bool typing = next.m_removed.empty() && next.m_start == m_start + m_added.size();
        const bool erasing = next.m_added.empty() && m_added.empty() && next.m_start + next.m_removed.size() == m_start;
        if (next.m_part != m_part || !(typing || erasing) || m_age.restart() > mergeMilliseconds)
            return false;
        m_added += next.m_added;
        m_removed.insert(0, next.m_removed);
        m_start = std::min(m_start, next.m_start);
        return m_merged = true;
    }

private:
    void exchange(const std::string& from, const std::string& to)
    {
        m_desk.textOf(m_part).replace(m_start, from.size(), to);
        emit m_desk.changed(m_part);
    }

    Desk& m_desk;
    Part m_part;
    size_t m_start;
    std::string m_removed;
    std::string m_added;
    QElapsedTimer m_age;
    bool m_merged = false;
};

Desk::Desk(Workspace workspace)
    : m_workspace(std::move(workspace))
{
    m_undo.setUndoLimit(500);
    compile();
}

void Desk::compile()
{
    m_recipe = rules::compile(m_workspace.recipe, m_workspace.schemaSources(), m_workspace.withheld.rules);
}

Workspace Desk::settings()
{
    std::string output = std::exchange(m_workspace.subject.output, {});
    std::string input = std::exchange(m_workspace.subject.input, {});
    Workspace copy = m_workspace;
    m_workspace.subject.output = std::move(output);
    m_workspace.subject.input = std::move(input);
    return copy;
}

void Desk::applySettings(Workspace settings)
{
    std::string output = std::exchange(m_workspace.subject.output, {});
    std::string input = std::exchange(m_workspace.subject.input, {});
    const unsigned parts = differences(m_workspace, settings);
    const bool moved = settings.schemaFile != m_workspace.schemaFile || settings.withheld != m_workspace.withheld;
    m_workspace = std::move(settings);
    m_workspace.subject.output = std::move(output);
    m_workspace.subject.input = std::move(input);
    if (moved)
        compile();
    else
        m_recipe = m_recipe.changedTo(m_workspace.recipe);
    emit changed(parts);
}

void Desk::edit(const QString& description, const std::function<void(Workspace&)>& change, const QString& mergeKey)
{
    const Workspace before = settings();
    Workspace after = before;
    change(after);
    if (after != before)
        m_undo.push(new SettingsCommand(*this, description, std::move(after), mergeKey));
}

void Desk::editText(Part part, const json::Edit& edit)
{
    m_undo.push(new TextCommand(*this, part, edit));
}

void Desk::setText(Part part, std::string_view text)
{
    if (text != textOf(part))
        editText(part, json::editBetween(textOf(part), text));
}

void Desk::setCase(const repair::Case& subject)
{
    if (subject == m_workspace.subject)
        return;
    m_undo.beginMacro(tr("Replace Output"));
    edit({}, [&](Workspace& workspace) {
        workspace.subject = subject;
        workspace.subject.output = workspace.subject.input = {};
    });
    setText(Input, subject.input);
    setText(Output, subject.output);
    m_undo.endMacro();
}

void Desk::ignore(const std::string& place)
{
    edit(tr("Leave Field Out"), [&](Workspace& workspace) {
        if (std::ranges::count(workspace.recipe.ignored, place) == 0)
            workspace.recipe.ignored.push_back(place);
    });
}

void Desk::reset(Workspace workspace)
{
    m_workspace = std::move(workspace);
    m_undo.clear();
    compile();
    emit changed(Everything);
}

} // namespace mendbench::ui
