#include "ui/compare/case_picker.h"

#include "runner/sample.h"
#include "ui/common/widgets.h"

#include <QComboBox>
#include <QFileInfo>
#include <QSettings>
#include <QSpinBox>

namespace mendbench::ui {
namespace {

constexpr int mostCases = 20'000;

std::vector<repair::Case> sampleOf(const LogCases& log, int source, size_t size)
{
    runner::Sample<uint32_t> sample(size);
    for (const uint32_t row : source == CasePicker::Chosen ? log.chosen : std::vector<uint32_t>())
        sample.offer(row);
    for (uint32_t row = 0; source != CasePicker::Chosen && row < log.index->rows.size(); ++row) {
        if ((source == CasePicker::WholeLog && log.index->rows[row].verdict != schema::Verdict::Text) ||
            log.index->rows[row].fails())
            sample.offer(row);
    }
    std::vector<repair::Case> cases;
    for (const uint32_t row : sample.take())
        cases.push_back(log.index->record(row));
    return cases;
}

std::vector<repair::Case> sampleOf(std::vector<repair::Case> cases, size_t size)
{
    runner::Sample<repair::Case> sample(size);
    for (repair::Case& subject : cases)
        sample.offer(std::move(subject));
    return sample.take();
}

} // namespace

CasePicker::CasePicker(Session& session, std::function<LogCases()> logCases, const QString& prefix, Source atFirst)
    : m_session(session)
    , m_logCases(std::move(logCases))
    , m_atFirst(atFirst)
    , m_source(comboBox(
          tr("Cases"), prefix + "Source",
          {tr("The open log's failures"), tr("The filter or selection on the Logs page"), tr("The whole open log")}))
    , m_sample(remembered(spinBox(tr("Sample size"), prefix + "Sample", 1, mostCases, 50)))
{
    setLayout(row({m_source, label(tr("a random sample of at most")), m_sample, {}}));
    layout()->setContentsMargins(0, 0, 0, 0);
    setFocusProxy(m_source);
    connect(
        m_source, &QComboBox::activated, this,
        [this] {
            QSettings().setValue(m_source->objectName(), m_source->currentText());
            emit changed();
        },
        Qt::QueuedConnection);
    connect(m_sample, &QSpinBox::valueChanged, this, &CasePicker::changed);
    connect(&session, &Session::testSetsChanged, this, [this] {
        listSets();
        emit changed();
    });
    listSets();
}

void CasePicker::listSets()
{
    while (m_source->count() > FirstSet)
        m_source->removeItem(FirstSet);
    for (const std::string& name : m_session.testSets().names())
        m_source->addItem(tr(R"(The test set "%1")").arg(toQString(name)), toQString(name));
    const int last = m_source->findText(QSettings().value(m_source->objectName()).toString());
    m_source->setCurrentIndex(last >= 0 ? last : m_atFirst);
}

CasePicker::Draw CasePicker::draw()
{
    const int source = m_source->currentIndex();
    const LogCases log = source >= FirstSet ? LogCases() : m_logCases();
    const repair::CompiledRecipe& own = m_session.own().recipe();
    if (!own.contract().schema->ok())
        return {tr("The schema is broken. Put it right on the right-hand side.")};
    if (source < FirstSet && (!log.index || log.index->progress < 1))
        return {m_source->count() > FirstSet ? tr("Open a log on the Logs page first, or choose a test set.")
                                             : tr("Open a log on the Logs page first.")};
    repair::Recipe recipe = *own;
    recipe.ownSchemas = !log.index || log.index->recipe->ownSchemas;
    const std::string title = log.index ? QFileInfo(log.index->log[0]->path()).fileName().toStdString()
                                        : m_source->currentData().toString().toStdString();
    return {
        {},
        title,
        own.changedTo(std::move(recipe)),
        [log, source, title, size = m_sample->value(), sets = m_session.testSets(), decisions = m_session.decisions()] {
            std::vector<repair::Case> cases =
                log.index ? sampleOf(log, source, size) : sampleOf(sets.cases(title), size);
            if (cases.empty())
                throw std::invalid_argument(tr("There are no such cases. Choose others.").toStdString());
            // The log may not have been judged since the last decision.
            for (repair::Case& subject : std::span(cases).first(log.index ? cases.size() : 0))
                subject.expected = decisions.expectedOf(subject);
            return cases;
        }};
}

} // namespace mendbench::ui
