#include "ui/compare/plan_editor.h"

#include "runner/sample.h"
#include "ui/common/widgets.h"
#include "ui/session/budget_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QToolButton>

namespace mendbench::ui {
namespace {

using namespace compare;

constexpr int mostCases = 20'000;

QSpinBox* spinBox(const QString& accessibleName, const QString& name, int least, int most, int value)
{
    auto* box = named(new QSpinBox, accessibleName, name);
    box->setRange(least, most);
    box->setValue(value);
    return box;
}

void setChoices(QComboBox* box, const QStringList& choices, const QString& fallback)
{
    const QString current = box->currentText();
    box->clear();
    box->addItems(choices);
    box->setCurrentIndex(
        static_cast<int>(std::max<qsizetype>(choices.indexOf(choices.contains(current) ? current : fallback), 0)));
}

/// What the current prompt is first compared with: the one it was copied from, or else a built-in one.
QString rivalOf(const store::Workspace& workspace)
{
    const std::string original = workspace.recipe.prompt.name.substr(0, workspace.recipe.prompt.name.rfind(' '));
    if (original != workspace.recipe.prompt.name && workspace.findPrompt(original))
        return toQString(original);
    const std::string& name = workspace.recipe.prompt.name;
    return name == "questions" ? "again" : name == "concise" ? "classic" : "questions";
}

} // namespace

PlanEditor::PlanEditor(Session& session, Models& models, std::function<LogCases()> logCases)
    : m_session(session)
    , m_models(models)
    , m_logCases(std::move(logCases))
    , m_grid(new QGridLayout)
    , m_estimate(label())
    , m_start(primaryButton(tr("Start comparing"), "startComparison"))
    , m_planning([this](const QString& problem) { m_estimate->setText(sentence(problem)); })
{
    int place = 0;
    for (const QString& title : {tr("Prompt"), tr("Model"), tr("Schema")}) {
        m_grid->addWidget(label(title, "muted"), 0, place);
        m_grid->setColumnStretch(place++, 1);
    }
    m_grid->setVerticalSpacing(tightGap);
    QPushButton* add = button(tr("Add variant"), "addVariant", "add");
    m_estimate->setObjectName("estimate");
    m_estimate->setWordWrap(true);
    QWidget* form = scrolling(panel(
        column({buildCases(),
                column({label(tr("Variants"), "heading"), m_grid,
                        row({add, {note(tr("Local mending alone is always shown too, as the free baseline.")), 1}})}),
                buildLimits(),
                {}},
               wideGap + gap),
        gap));
    setLayout(column({{form, 1}, row({{m_estimate, 1}, m_start})}));
    layout()->setContentsMargins(0, gap, 0, 0);

    setFocusProxy(m_source);
    connect(add, &QPushButton::clicked, this, &PlanEditor::addVariant);
    connect(m_start, &QPushButton::clicked, this, &PlanEditor::startWanted);
    connect(&session.own(), &Desk::changed, this, &PlanEditor::refresh);
    connect(&models, &Models::changed, this, &PlanEditor::refresh);
    addVariant();
    addVariant();
}

QLayout* PlanEditor::buildCases()
{
    m_source = comboBox(tr("Cases"), "caseSource",
                        {tr("The open log's failures"), tr("The filter or selection on the Logs page"),
                         tr("The whole open log"), tr("The workspace's kept outputs")});
    m_sample = spinBox(tr("Sample size"), "sampleSize", 1, mostCases, 50);
    connect(m_source, &QComboBox::activated, this, &PlanEditor::refresh);
    connect(m_sample, &QSpinBox::valueChanged, this, &PlanEditor::refresh);
    return column(
        {label(tr("Cases"), "heading"), row({m_source, label(tr("a random sample of at most")), m_sample, {}})});
}

QLayout* PlanEditor::buildLimits()
{
    m_repeats = spinBox(tr("Repeats"), "repeats", 1, 100, 1);
    m_parallel = spinBox(tr("Calls at a time"), "parallel", 1, 256, QSettings().value("parallel", 4).toInt());
    m_reuse = checkBox(tr("Reuse cached replies"), "reuseReplies");
    m_reuse->setChecked(true);
    m_reuse->setToolTip(tr("Turn this off to ask afresh, as after a model update. Either way, a request that comes up "
                           "twice in one comparison is sent once and then shown as cached."));
    connect(m_repeats, &QSpinBox::valueChanged, this, &PlanEditor::refresh);
    connect(m_reuse, &QCheckBox::toggled, this, &PlanEditor::refresh);
    connect(m_parallel, &QSpinBox::valueChanged, this, [](int calls) { QSettings().setValue("parallel", calls); });
    return column({label(tr("Limits"), "heading"),
                   row({label(tr("Repeats")), m_repeats, label(tr("Calls at a time")), m_parallel, m_reuse, {}}),
                   new BudgetForm(m_session),
                   note(tr("Each variant runs up to the toolbar's ceiling. Lowering it afterwards shows what a lower "
                           "one would have given."))});
}

void PlanEditor::addVariant()
{
    const int line = m_grid->rowCount();
    const VariantRow added{comboBox(tr("Prompt"), QString("variantPrompt%1").arg(line)),
                           comboBox(tr("Model"), QString("variantModel%1").arg(line)),
                           comboBox(tr("Schema"), QString("variantSchema%1").arg(line)),
                           checkBox(tr("Mend locally"), QString("variantLocal%1").arg(line)),
                           iconButton(tr("Remove this variant"), QString("removeVariant%1").arg(line), "remove")};
    added.prompt->addItem(toQString(m_session.own().workspace().recipe.prompt.name));
    added.local->setChecked(true);
    connect(added.prompt, &QComboBox::activated, this, [this] { m_promptsChosen = true; });
    added.model->setPlaceholderText(tr("none is set up"));
    const std::array<QWidget*, 5> widgets{added.prompt, added.model, added.schema, added.local, added.remove};
    for (int place = 0; place < std::ssize(widgets); ++place)
        m_grid->addWidget(widgets[place], line, place);
    for (QComboBox* box : {added.prompt, added.model, added.schema}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(box, &QComboBox::activated, this, &PlanEditor::refresh, Qt::QueuedConnection);
    }
    connect(added.local, &QCheckBox::toggled, this, &PlanEditor::refresh);
    connect(added.remove, &QToolButton::clicked, this, [this, added, widgets] {
        std::erase_if(m_rows, [&](const VariantRow& other) { return other.remove == added.remove; });
        for (QWidget* widget : widgets)
            widget->deleteLater();
        refresh();
    });
    m_rows.push_back(added);
    refresh();
}

void PlanEditor::refreshChoices()
{
    const store::Workspace& workspace = m_session.own().workspace();
    const auto namesOf = [](const auto& list, auto name) {
        QStringList names;
        for (const auto& entry : list)
            names << toQString(entry.*name);
        return names;
    };
    for (const VariantRow& variant : m_rows) {
        setChoices(variant.prompt,
                   namesOf(repair::builtInPrompts(), &repair::Prompt::name) +
                       namesOf(workspace.prompts, &repair::Prompt::name),
                   {});
        setChoices(variant.model, namesOf(m_models.endpoints(), &providers::Endpoint::label),
                   m_models.chosen() ? toQString(m_models.chosen()->label) : QString());
        setChoices(
            variant.schema,
            QStringList{tr("As on the other pages")} + namesOf(workspace.schemaVersions, &store::NamedText::name), {});
        variant.remove->setEnabled(m_rows.size() > 1);
    }
    if (!m_promptsChosen && m_rows.size() >= 2) {
        m_rows[0].prompt->setCurrentText(toQString(workspace.recipe.prompt.name));
        m_rows[1].prompt->setCurrentText(rivalOf(workspace));
    }
}

std::vector<Variant> PlanEditor::variants(bool ownSchemas) const
{
    const store::Workspace& workspace = m_session.own().workspace();
    repair::Recipe common = workspace.recipe;
    common.ownSchemas = ownSchemas;
    const repair::CompiledRecipe shared = m_session.own().recipe().changedTo(std::move(common));
    std::vector<Variant> list;
    const bool severalModels = std::ranges::any_of(m_rows, [this](const VariantRow& other) {
        return other.model->currentText() != m_rows[0].model->currentText();
    });
    for (const VariantRow& choice : m_rows) {
        const providers::Endpoint& endpoint = m_models.endpoints()[choice.model->currentIndex()];
        const repair::Prompt& prompt = *workspace.findPrompt(choice.prompt->currentText().toStdString());
        const store::NamedText version = choice.schema->currentIndex() > 0
                                             ? workspace.schemaVersions[choice.schema->currentIndex() - 1]
                                             : store::NamedText();
        const std::string name =
            json::concat(prompt.name, choice.local->isChecked() ? "" : ", no local mending",
                         severalModels ? ", " + endpoint.label : "", version.name.empty() ? "" : ", " + version.name);
        repair::Recipe recipe = workspace.recipe;
        recipe.prompt = prompt;
        recipe.mendLocally = choice.local->isChecked();
        recipe.schema = version.name.empty() ? recipe.schema : version.text;
        recipe.ownSchemas = ownSchemas && version.name.empty();
        list.push_back({name, shared.changedTo(std::move(recipe)), endpoint.label, endpoint.pricing(),
                        describeSettings(endpoint)});
    }
    list.push_back(baseline(shared));
    return list;
}

std::string PlanEditor::obstacle(const LogCases& cases) const
{
    if (m_models.endpoints().empty())
        return tr("A comparison needs a model. Add one under Run > Add or Edit a Model.").toStdString();
    if (!m_session.own().recipe().contract().schema->ok())
        return tr("The schema is broken. Put it right on the right-hand side.").toStdString();
    if (m_source->currentIndex() != Saved && (!cases.index || cases.index->progress < 1))
        return tr("Open a log on the Logs page first, or choose the kept outputs.").toStdString();
    return {};
}

void PlanEditor::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void PlanEditor::refresh()
{
    m_planning.cancel();
    m_comparison.reset();
    m_start->setEnabled(false);
    emit planChanged();
    if (!isVisible())
        return;
    refreshChoices();
    const LogCases cases = m_source->currentIndex() == Saved ? LogCases() : m_logCases();
    if (const std::string fault = obstacle(cases); !fault.empty())
        return m_estimate->setText(toQString(fault));

    const store::Workspace& workspace = m_session.own().workspace();
    Plan plan{cases.index ? QFileInfo(cases.index->log[0]->path()).fileName().toStdString()
                          : tr("Kept outputs").toStdString(),
              cases.index ? std::vector<repair::Case>() : workspace.keptCases,
              variants(cases.index && cases.index->recipe->ownSchemas), m_repeats->value(),
              m_reuse->isChecked() ? "" : store::History::newId().toStdString()};
    m_planning.start(
        [plan = std::move(plan), cases, source = m_source->currentIndex(),
         size = m_sample->value()](const LatestJob::Context& context) mutable {
            runner::Sample<uint32_t> sample(size);
            for (const uint32_t row : source == Chosen ? cases.chosen : std::vector<uint32_t>())
                sample.offer(row);
            for (uint32_t row = 0; cases.index && source != Chosen && row < cases.index->rows.size(); ++row) {
                if ((source == WholeLog && cases.index->rows[row].verdict != schema::Verdict::Text) ||
                    cases.index->rows[row].fails())
                    sample.offer(row);
            }
            for (const uint32_t row : sample.take())
                plan.cases.push_back(cases.index->record(row));
            if (plan.cases.empty())
                throw std::invalid_argument(
                    tr("There are no such cases. Choose others, or keep outputs with Edit > Keep Output in Workspace.")
                        .toStdString());
            auto comparison = std::make_shared<const Comparison>(std::move(plan));
            return std::pair(comparison, describe(estimate(*comparison, context.stop)));
        },
        [this](const std::pair<std::shared_ptr<const Comparison>, std::string>& drawn) {
            m_comparison = drawn.first;
            m_estimate->setText(plural(std::ssize(m_comparison->plan().cases), tr("%1 case."), tr("%1 cases.")) + ' ' +
                                toQString(drawn.second));
            m_start->setEnabled(true);
            emit planChanged();
        });
}

} // namespace mendbench::ui
