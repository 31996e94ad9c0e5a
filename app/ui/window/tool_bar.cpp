#include "ui/window/tool_bar.h"

#include "ui/common/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

namespace mendbench::ui {

ToolBar::ToolBar(Session& session, Models& models, const QList<QAction*>& pages, const QList<QAction*>& commands)
    : m_session(session)
    , m_models(models)
    , m_model(comboBox(tr("Model"), "model"))
    , m_ceiling(named(new QSpinBox, tr("Ceiling"), "ceiling"))
    , m_local(checkBox(tr("Mend locally"), "mendLocally"))
{
    named(this, tr("Toolbar"), "toolBar");
    setMovable(false);
    setIconSize({wideGap, wideGap});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toggleViewAction()->setVisible(false);
    m_model->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_model->setMinimumContentsLength(22);
    m_ceiling->setRange(0, repair::maxCeiling);
    m_ceiling->setToolTip(tr("The most repair calls for one output"));
    m_local->setToolTip(tr("Fix what is certain for free, before any call and after each one"));
    addActions(pages);
    QWidget* settings = panel(row(
        {{}, row({label(tr("Model"), "muted"), m_model}), row({label(tr("Ceiling"), "muted"), m_ceiling}), m_local, {}},
        wideGap));
    settings->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(settings);
    addActions(commands);

    connect(m_model, &QComboBox::activated, this, [this](int index) {
        const QVariant label = m_model->itemData(index);
        const bool last = index + 1 == m_model->count();
        if (label.isValid())
            m_models.choose(label.toString().toStdString());
        else if (!last)
            m_models.setRecording(m_models.recording());
        refreshModels();
        if (last)
            emit modelsDialogWanted();
    });
    connect(m_ceiling, &QSpinBox::valueChanged, this, [this](int ceiling) {
        m_session.edit(
            tr("Change Ceiling"), [ceiling](store::Workspace& workspace) { workspace.recipe.ceiling = ceiling; },
            "ceiling");
    });
    connect(m_local, &QCheckBox::clicked, this, [this](bool on) {
        m_session.edit(tr("Mend Locally"), [on](store::Workspace& workspace) { workspace.recipe.mendLocally = on; });
    });
    connect(&models, &Models::changed, this, &ToolBar::refreshModels);
    connect(&session, &Session::changed, this, &ToolBar::refreshLoop);
    refreshModels();
    refreshLoop();
}

void ToolBar::offerModels()
{
    if (m_models.endpoints().empty())
        emit modelsDialogWanted();
    else
        m_model->showPopup();
}

void ToolBar::refreshModels()
{
    m_model->clear();
    m_model->addItem(tr("Manual (copy and paste)"), QString(""));
    for (const providers::Endpoint& endpoint : m_models.endpoints()) {
        m_model->addItem(toQString(endpoint.label), toQString(endpoint.label));
        if (&endpoint == m_models.chosen())
            m_model->setCurrentIndex(m_model->count() - 1);
    }
    if (const auto& recording = m_models.recording())
        m_model->addItem(recording->name() == "scripted" ? tr("Scripted replies")
                                                         : tr("Recorded: %1").arg(toQString(recording->name())));
    if (m_models.usesRecording())
        m_model->setCurrentIndex(m_model->count() - 1);
    m_model->insertSeparator(m_model->count());
    m_model->addItem(icon("settings"), m_models.endpoints().empty() ? tr("Add a model…") : tr("Edit models…"));
    m_model->setToolTip(plainTooltip(m_model->currentText()));
}

void ToolBar::refreshLoop()
{
    const QSignalBlocker blocker(m_ceiling);
    if (m_ceiling->value() != m_session.recipe().ceiling)
        m_ceiling->setValue(m_session.recipe().ceiling);
    m_local->setChecked(m_session.recipe().mendLocally);
}

} // namespace mendbench::ui
