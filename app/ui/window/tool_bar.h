#pragma once

#include "ui/session/models.h"
#include "ui/session/session.h"

#include <QToolBar>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace mendbench::ui {

/// The pages, and the model, ceiling and local mending that they share.
class ToolBar final : public QToolBar {
    Q_OBJECT

public:
    ToolBar(Session& session, Models& models, const QList<QAction*>& pages, const QList<QAction*>& commands);

    void offerModels();

signals:
    void modelsDialogWanted();

private:
    void refreshModels();
    void refreshLoop();

    Session& m_session;
    Models& m_models;
    QComboBox* m_model;
    QSpinBox* m_ceiling;
    QCheckBox* m_local;
};

} // namespace mendbench::ui
