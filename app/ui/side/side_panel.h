#pragma once

#include "ui/repair/run_controller.h"

#include <QTabWidget>

namespace mendbench::ui {

class SchemaTab;

/// The schema, rules and prompt that all three pages share.
class SidePanel final : public QTabWidget {
    Q_OBJECT

public:
    enum Tab { Schema, Rules, Prompt };

    SidePanel(Session& session, RunController& controller);

    SchemaTab* schemaTab() const { return m_schema; }
    void showRule(json::Span schemaSpan);

private:
    SchemaTab* m_schema;
};

} // namespace mendbench::ui
