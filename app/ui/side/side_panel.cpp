#include "ui/side/side_panel.h"
#include "ui/common/banner.h"

#include "ui/common/widgets.h"
#include "ui/side/prompt_tab.h"
#include "ui/side/rules_tab.h"
#include "ui/side/schema_tab.h"

namespace mendbench::ui {

SidePanel::SidePanel(Session& session, RunController& controller)
    : m_schema(new SchemaTab(session))
{
    named(this, tr("Schema, rules and prompt"), "side");
    addTab(m_schema, tr("Schema"));
    addTab(panel(column({})), tr("Rules"));
    addTab(panel(column({})), tr("Prompt"));
    // The other two are built when they are first opened, which keeps the start quick.
    connect(this, &QTabWidget::currentChanged, this, [this, &session, &controller](int index) {
        if (widget(index)->layout()->count() > 0)
            return;
        QWidget* tab =
            index == 1 ? static_cast<QWidget*>(new RulesTab(session, controller)) : new PromptTab(session, controller);
        widget(index)->layout()->addWidget(tab);
        widget(index)->setFocusProxy(tab);
    });
    connect(&session, &Session::changed, this, [this, &session](unsigned parts) {
        if ((parts & (Session::Schema | Session::Rules)) == 0)
            return;
        const size_t rules = session.recipe().rules.size();
        setTabIcon(0, session.contract().schema->ok() ? QIcon() : Banner::problem().icon());
        setTabText(1, rules == 0 ? tr("Rules") : tr("Rules (%1)").arg(rules));
    });
}

void SidePanel::showRule(json::Span schemaSpan)
{
    setCurrentIndex(0);
    m_schema->reveal(schemaSpan);
}

} // namespace mendbench::ui
