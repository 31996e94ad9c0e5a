#include "ui/side/side_panel.h"
#include "ui/common/banner.h"

#include "ui/common/widgets.h"
#include "ui/side/fixes_tab.h"
#include "ui/side/prompt_tab.h"
#include "ui/side/rules_tab.h"
#include "ui/side/schema_tab.h"

namespace mendbench::ui {

SidePanel::SidePanel(Session& session, Models& models, RunController& controller)
    : m_schema(new SchemaTab(session))
{
    named(this, tr("Schema, rules and prompt"), "side");
    addTab(m_schema, tr("Schema"));
    addTab(panel(column({})), tr("Rules"));
    addTab(panel(column({})), tr("Prompt"));
    addTab(panel(column({})), tr("Fixes"));
    // The others are built when they are first opened, which keeps the start quick.
    connect(this, &QTabWidget::currentChanged, this, [this, &session, &models, &controller](int index) {
        if (widget(index)->layout()->count() > 0)
            return;
        QWidget* tab = nullptr;
        if (index == Prompt) {
            auto* prompt = new PromptTab(session, models, controller);
            connect(prompt, &PromptTab::pinWanted, this, &SidePanel::pinWanted);
            connect(prompt, &PromptTab::improveWanted, this, &SidePanel::improveWanted);
            tab = prompt;
        } else {
            tab = index == Rules ? static_cast<QWidget*>(new RulesTab(session, controller)) : new FixesTab(session);
        }
        widget(index)->layout()->addWidget(tab);
        widget(index)->setFocusProxy(tab);
    });
    connect(&session, &Session::changed, this, [this, &session](unsigned parts) {
        if ((parts & (Session::Schema | Session::Rules | Session::Fixes)) == 0)
            return;
        const size_t rules = session.recipe().rules.size();
        setTabIcon(0, session.contract().schema->ok() ? QIcon() : Banner::problem().icon());
        setTabText(1, rules == 0 ? tr("Rules") : tr("Rules (%1)").arg(rules));
        const size_t fixes = session.recipe().fixes.size();
        setTabText(Fixes, fixes == 0 ? tr("Fixes") : tr("Fixes (%1)").arg(fixes));
    });
}

void SidePanel::showRule(json::Span schemaSpan)
{
    setCurrentIndex(0);
    m_schema->reveal(schemaSpan);
}

} // namespace mendbench::ui
