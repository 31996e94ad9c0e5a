#include "ui/review/proposal_view.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "json/pointer.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

/// A system prompt names every allowed value, so a value that is found there is no evidence.
size_t instructionsEnd(std::string_view input, std::string_view shown)
{
    std::vector<repair::Message> messages = repair::messagesOf(input);
    const auto isInstruction = [](const repair::Message& one) {
        return json::isOneOf(one.role, {"system", "developer"});
    };
    const auto rest = std::ranges::find_if_not(messages, isInstruction);
    if (rest == messages.begin() || rest == messages.end())
        return 0;
    const std::string& last = std::prev(rest)->content;
    const size_t at = shown.find(last);
    return at == std::string_view::npos ? 0 : at + last.size();
}

/// The paths of one output mostly differ at their ends.
QString withItsEnd(const QString& path)
{
    constexpr qsizetype longest = 26;
    return path.size() <= longest ? path : "…" + path.right(longest - 1);
}

} // namespace

ProposalView::ProposalView()
    : m_changes(listView(tr("Changes to review"), "reviewChanges",
                         {tr("Field"), tr("Was"), tr("Now"), tr("Why it needs review")}))
    , m_support(named(clippedLabel("muted"), tr("Support"), "reviewSupport"))
    , m_outputTitle(clippedLabel("muted"))
    , m_input(CodeEditor::viewer(tr("Input"), "reviewInput", Language::Plain))
    , m_original(CodeEditor::viewer(tr("Original output"), "reviewOriginal"))
    , m_inputPane(panel(column({m_support, {m_input, 1}}, tightGap)))
    , m_originalPane(panel(column({label(tr("Original output"), "muted"), {m_original, 1}}, tightGap)))
    , m_output(CodeEditor::viewer(tr("Output"), "reviewOutput"))
{
    m_changes->setUniformRowHeights(true);
    m_changes->setSelectionMode(QAbstractItemView::NoSelection);
    m_changes->setFocusPolicy(Qt::NoFocus);
    m_changes->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setLayout(column({m_changes,
                      {row({{column({{m_inputPane, 1}, {m_originalPane, 1}}), 1},
                            {column({m_outputTitle, {m_output, 1}}, tightGap), 1}}),
                       1}}));
    connect(m_output, &CodeEditor::edited, this, &ProposalView::outputEdited);
}

void ProposalView::showProposal(const repair::Proposal& proposal, const std::string& correction)
{
    constexpr int mostRowsInView = 5;
    m_changes->clear();
    for (const repair::Change& change : proposal.changes) {
        const auto [before, after] = json::fromDifference(change.before, change.after, 12);
        addRow(m_changes,
               {change.pointer.empty() ? "/" : withItsEnd(oneLine(change.pointer)),
                before.empty() ? "–" : oneLine(before), after.empty() ? "–" : oneLine(after),
                sentence(oneLine(change.note))},
               lookOf(change.kind).icon());
    }
    fitColumns(m_changes, 34);
    m_changes->setFixedHeight(m_changes->header()->sizeHint().height() + tightGap +
                              std::min(m_changes->topLevelItemCount(), mostRowsInView) * m_changes->sizeHintForRow(0));
    showSupport(proposal);
    showOriginal(proposal);
    showOutput(proposal, correction);
}

void ProposalView::showSupport(const repair::Proposal& proposal)
{
    const repair::Case& subject = proposal.subject;
    const std::string text = repair::inputText(subject.input);
    const json::Document output(proposal.output);
    const size_t skipped = instructionsEnd(subject.input, text);
    std::vector<Mark> marks;
    size_t supplied = 0;
    size_t supported = 0;
    for (const repair::Change& change : proposal.changes) {
        const std::vector<repair::Support> passages =
            supportIn(std::string_view(text).substr(skipped), change, output.root());
        supplied += change.after.empty() ? 0 : 1;
        supported += !passages.empty() && passages[0].ofNewValue ? 1 : 0;
        for (const repair::Support& passage : passages)
            marks.push_back({{skipped + passage.span.start, skipped + passage.span.end},
                             passage.ofNewValue ? Tone::Valid : Tone::Shape,
                             Mark::Added,
                             (passage.ofNewValue ? tr("The new value of %1") : tr("The old value of %1"))
                                 .arg(oneLine(change.pointer))});
    }
    m_support->setText(supplied == 0    ? tr("Input")
                       : supplied > 1   ? tr("Input · it has %1 of the %2 new values").arg(supported).arg(supplied)
                       : supported == 1 ? tr("Input · it has the new value")
                                        : tr("Input · it does not have the new value word for word"));
    m_inputPane->setVisible(!json::isBlank(text));
    m_input->setText(text);
    // With nothing marked, a conversation's end is the likeliest place to look.
    const size_t start = !marks.empty()                              ? marks[0].span.start
                         : repair::messagesOf(subject.input).empty() ? 0
                                                                     : text.size();
    m_input->reveal({start, start});
    m_input->setMarks(std::move(marks));
}

void ProposalView::showOriginal(const repair::Proposal& proposal)
{
    const bool isNeeded = json::isBlank(proposal.subject.input) ||
                          std::ranges::any_of(proposal.changes, &std::string::empty, &repair::Change::after);
    m_originalPane->setVisible(isNeeded);
    std::vector<Mark> marks;
    for (const repair::Change& change : proposal.changes) {
        if (change.beforeSpan && isNeeded)
            marks.push_back({*change.beforeSpan, Tone::Shape, Mark::Added, sentence(oneLine(change.note))});
    }
    const size_t start = marks.empty() ? 0 : marks[0].span.start;
    m_original->setText(isNeeded ? proposal.subject.output : std::string());
    m_original->reveal({start, start});
    m_original->setMarks(std::move(marks));
}

void ProposalView::showOutput(const repair::Proposal& proposal, const std::string& correction)
{
    const json::Document given(correction.empty() ? proposal.output : correction);
    const json::OwnedDocument shown(given.ok() ? pretty(given.root()) : correction);
    std::vector<repair::Change> changes = proposal.changes;
    m_firstChange = {};
    for (repair::Change& change : changes) {
        const json::Value* value =
            shown.ok() && !change.pointer.empty() ? resolve(shown.root(), change.pointer) : nullptr;
        change.afterSpan = value ? std::optional(value->span()) : std::nullopt;
        if (value && m_firstChange.size() == 0)
            m_firstChange = value->span();
    }
    m_outputTitle->setText(correction.empty() ? tr("Repaired output") : tr("Your answer"));
    m_output->setText(shown.text());
    m_output->reveal({m_firstChange.start, m_firstChange.start});
    m_output->setMarks(marksFor(changes));
}

void ProposalView::setCorrecting(bool correcting)
{
    m_output->setTextInteractionFlags(correcting ? Qt::TextEditorInteraction
                                                 : Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    if (!correcting)
        return;
    m_outputTitle->setText(tr("Your answer"));
    // Typing replaces the value, inside its quotes if it has any.
    const size_t quotes = json::byteAt(outputText(), m_firstChange.start) == '"' && m_firstChange.size() > 1 ? 1 : 0;
    m_output->select({m_firstChange.start + quotes, m_firstChange.end - quotes});
    m_output->setFocus();
}

const std::string& ProposalView::outputText() const
{
    return m_output->text();
}

} // namespace mendbench::ui
