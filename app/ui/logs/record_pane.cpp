#include "ui/logs/record_pane.h"

#include "ui/common/differences_view.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/repair/problems_panel.h"
#include "ui/session/session.h"

#include <QTabBar>

namespace mendbench::ui {
namespace {

enum RecordTab { OutputTab, AskedTab, RawTab };

struct ReadRecord {
    logs::Record record;
    schema::Judgement judgement;
    /// Of the tab in view, other than the output's.
    std::string text;
    std::vector<repair::Difference> differences;
};

} // namespace

RecordPane::RecordPane(Session& session)
    : m_facts(label({}, "muted"))
    , m_output(CodeEditor::viewer(tr("The record's output"), "recordOutput"))
    , m_problems(new ProblemsPanel("recordProblems"))
    , m_differences(new DifferencesView("recordDifferences"))
    , m_input(CodeEditor::viewer(tr("The record's input"), "recordInput", Language::Plain))
    , m_raw(CodeEditor::viewer(tr("The record as it was logged"), "rawRecord"))
    , m_reading(session.reporter())
{
    named(this, tr("Record"), "recordTabs");
    m_output->setPlaceholderText(
        tr("Select a record. Enter opens it on the Repair page; N and P go to the next and previous failure."));
    m_input->setPlaceholderText(
        tr("This record has no input. If the log holds one, name it under Log > Choose Fields."));
    addTab(panel(column({{m_output, 3}, {m_problems, 2}, {m_differences, 2}}, tightGap)), tr("Output"));
    addTab(m_input, tr("Input"));
    addTab(m_raw, tr("Raw record"));
    m_facts->setObjectName("recordFacts");
    setCornerWidget(m_facts);
    m_differences->hide();
    connect(m_differences, &DifferencesView::ignoreWanted, &session.own(), &Desk::ignore);
    connect(m_problems, &ProblemsPanel::spanChosen, m_output, &CodeEditor::reveal);
    connect(this, &QTabWidget::currentChanged, this, &RecordPane::read);
}

void RecordPane::showRow(const logs::IndexPtr& index, uint32_t row)
{
    m_index = index;
    m_row = row;
    read();
}

void RecordPane::showNothing(const QString& reason)
{
    m_index.reset();
    m_reading.cancel();
    for (CodeEditor* editor : {m_output, m_input, m_raw})
        editor->setText({});
    m_facts->setText(reason);
    m_problems->show(nullptr);
    m_problems->setVisible(true);
    m_differences->hide();
}

void RecordPane::read()
{
    if (!m_index)
        return;
    m_reading.start(
        [index = m_index, row = m_row, tab = currentIndex()](const auto&) {
            ReadRecord read{index->record(row)};
            read.judgement = logs::RecordJudge(index->recipe).judge(read.record, schema::Detail::Full);
            if (read.judgement.valid() && !read.record.expected.empty())
                read.differences = repair::differencesFrom(
                    read.record.expected, json::Document(read.record.output).root(), index->recipe->ignored);
            if (tab == AskedTab)
                read.text = repair::inputText(read.record.input);
            if (const json::OwnedDocument raw(tab == RawTab ? index->rawRecord(row) : ""); tab == RawTab)
                read.text = raw.ok() ? json::pretty(raw.root()) : raw.text();
            for (std::string* text : {&read.record.output, &read.text})
                text->resize(text->size() > json::maxOutputBytes ? 0 : text->size());
            return read;
        },
        [this](const ReadRecord& read) {
            const auto& [record, judgement, text, differences] = read;
            m_output->setText(record.output);
            m_output->setMarks(marksFor(judgement));
            if (const size_t first = judgement.problems.empty() ? 0 : judgement.problems[0].span.start; first > 0)
                m_output->reveal({first, first});
            m_problems->show(&judgement);
            m_problems->setVisible(differences.empty());
            m_differences->showDifferences(differences, {});
            m_differences->setVisible(!differences.empty());
            m_input->setText(currentIndex() == AskedTab ? text : "");
            m_raw->setText(currentIndex() == RawTab ? text : "");
            QStringList facts{
                oneLine(record.tool, 40), record.attempt ? tr("attempt %1").arg(*record.attempt) : QString(),
                !record.truncated || record.stopReason.empty() ? QString()
                                                               : tr("stop: %1").arg(oneLine(record.stopReason, 30))};
            facts.removeAll("");
            m_facts->setText(fontMetrics().elidedText(facts.join(" · "), Qt::ElideRight,
                                                      width() - tabBar()->sizeHint().width() - wideGap));
            m_facts->setToolTip(
                plainTooltip(QStringList{oneLine(record.id), oneLine(record.model), facts.join(" · ")}.join('\n')));
            m_facts->adjustSize();
        });
}

} // namespace mendbench::ui
