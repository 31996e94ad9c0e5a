#include "ui/compare/plan_editor.h"

#include "ui/common/widgets.h"
#include "ui/session/budget_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QToolButton>

namespace mendbench::ui {
namespace {

using namespace compare;

constexpr const char* variantsKey = "compareVariants";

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
    , m_cases(new CasePicker(session, std::move(logCases), "case", CasePicker::Failures))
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
        column({column({label(tr("Cases"), "heading"), m_cases}),
                column({label(tr("Variants"), "heading"), m_grid,
                        row({add, {note(tr("Local mending alone is always shown too, as the free baseline.")), 1}})}),
                buildLimits(),
                {}},
               wideGap + gap),
        gap));
    setLayout(column({{form, 1}, row({{m_estimate, 1}, m_start})}));
    layout()->setContentsMargins(0, gap, 0, 0);

    setFocusProxy(m_cases);
    connect(m_cases, &CasePicker::changed, this, &PlanEditor::refresh);
    connect(add, &QPushButton::clicked, this, [this] {
        addVariant();
        keepVariants();
    });
    connect(m_start, &QPushButton::clicked, this, &PlanEditor::startWanted);
    connect(&session.own(), &Desk::changed, this, &PlanEditor::refresh);
    connect(&models, &Models::changed, this, &PlanEditor::refresh);
    restoreVariants();
}

void PlanEditor::restoreVariants()
{
    const QVariantList stored = QSettings().value(variantsKey).toList();
    for (qsizetype number = 0; number < (stored.isEmpty() ? 2 : stored.size()); ++number)
        addVariant();
    // Another workspace's prompts say nothing of what to compare here.
    m_promptsChosen = !stored.isEmpty() && std::ranges::all_of(stored, [this](const QVariant& entry) {
        return m_session.own().workspace().findPrompt(entry.toMap()["prompt"].toString().toStdString()) != nullptr;
    });
    for (qsizetype number = 0; number < stored.size(); ++number) {
        const QVariantMap entry = stored[number].toMap();
        const VariantRow& variant = m_rows[number];
        variant.prompt->setCurrentText(m_promptsChosen ? entry["prompt"].toString() : QString());
        variant.model->setCurrentText(entry["model"].toString());
        variant.schema->setCurrentText(entry["schema"].toString());
        variant.local->setChecked(entry["local"].toBool());
    }
}

void PlanEditor::keepVariants()
{
    QVariantList stored;
    for (const VariantRow& variant : m_rows)
        stored << QVariantMap{{"prompt", m_promptsChosen ? variant.prompt->currentText() : QString()},
                              {"model", variant.model->currentText()},
                              {"schema", variant.schema->currentText()},
                              {"local", variant.local->isChecked()}};
    QSettings().setValue(variantsKey, stored);
    refresh();
}

QLayout* PlanEditor::buildLimits()
{
    m_repeats = remembered(spinBox(tr("Repeats"), "repeats", 1, 100, 1));
    QSpinBox* parallel = remembered(spinBox(tr("Calls at a time"), "parallel", 1, 256, 4));
    m_reuse = checkBox(tr("Reuse cached replies"), "reuseReplies");
    m_reuse->setChecked(true);
    m_reuse->setToolTip(tr("Turn this off to ask afresh, as after a model update. Either way, a request that comes up "
                           "twice in one comparison is sent once and then shown as cached."));
    connect(m_repeats, &QSpinBox::valueChanged, this, &PlanEditor::refresh);
    connect(m_reuse, &QCheckBox::toggled, this, &PlanEditor::refresh);
    return column({label(tr("Limits"), "heading"),
                   row({label(tr("Repeats")), m_repeats, label(tr("Calls at a time")), parallel, m_reuse, {}}),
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
        connect(box, &QComboBox::activated, this, &PlanEditor::keepVariants, Qt::QueuedConnection);
    }
    connect(added.local, &QCheckBox::clicked, this, &PlanEditor::keepVariants);
    connect(added.remove, &QToolButton::clicked, this, [this, added, widgets] {
        std::erase_if(m_rows, [&](const VariantRow& other) { return other.remove == added.remove; });
        for (QWidget* widget : widgets)
            widget->deleteLater();
        keepVariants();
    });
    m_rows.push_back(added);
    refreshChoices();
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

std::vector<Variant> PlanEditor::variants(const repair::CompiledRecipe& shared) const
{
    const store::Workspace& workspace = m_session.own().workspace();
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
        recipe.ownSchemas = shared->ownSchemas && version.name.empty();
        list.push_back({name, shared.changedTo(std::move(recipe)), endpoint.label, endpoint.pricing(),
                        describeSettings(endpoint)});
    }
    list.push_back(baseline(shared));
    return list;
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
    if (m_models.endpoints().empty())
        return m_estimate->setText(tr("A comparison needs a model. Add one under Run > Add or Edit a Model."));
    const CasePicker::Draw draw = m_cases->draw();
    if (!draw.obstacle.isEmpty())
        return m_estimate->setText(draw.obstacle);

    Plan plan{draw.title,
              {},
              variants(draw.recipe),
              m_repeats->value(),
              m_reuse->isChecked() ? "" : store::History::newId().toStdString()};
    m_planning.start(
        [plan = std::move(plan), cases = draw.cases](const LatestJob::Context& context) mutable {
            plan.cases = cases();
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
