#pragma once

#include "ui/repair/run_controller.h"

#include <QTabWidget>

namespace mendbench::ui {

class SchemaTab;

/// The schema, rules, prompt and taught fixes that the pages share.
class SidePanel final : public QTabWidget {
    Q_OBJECT

public:
    enum Tab { Schema, Rules, Prompt, Fixes };

    SidePanel(Session& session, Models& models, RunController& controller);

    SchemaTab* schemaTab() const { return m_schema; }
    void showRule(json::Span schemaSpan);

signals:
    void pinWanted();
    void improveWanted();

private:
    SchemaTab* m_schema;
};

} // namespace mendbench::ui
