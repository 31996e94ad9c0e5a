#pragma once

#include "ui/common/page.h"
#include "ui/logs/log_controller.h"
#include "ui/session/models.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace mendbench::ui {

class Banner;
class Overview;
class RecordBrowser;

/// A log's totals, failures and records.
class LogsPage final : public Page {
    Q_OBJECT

public:
    LogsPage(Session& session, Models& models);

    bool canRun() const override { return m_controller.view() && !m_controller.view()->rows.empty(); }
    bool canStop() const override { return m_controller.isReading() || m_export.running(); }
    /// Offers to repair the chosen records.
    void run() override;
    void stop() override;
    std::vector<std::string> sampleOutputs() const override;

    LogController& controller() { return m_controller; }
    RecordBrowser& browser() { return *m_browser; }
    void askToOpen(bool folder = false);
    void openSample();
    void editFields();
    void openRecord();
    void useRecordSchema();
    void exportRecords(const QString& path);
    void focusSearch();

signals:
    void runChosen(const mendbench::repair::Run& run, const std::string& title);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* buildContent();
    void refresh();
    void refreshFilter();
    void askForMapping(const std::vector<std::string>& samples);

    Session& m_session;
    Models& m_models;
    LogController m_controller;
    QStackedWidget* m_stack;
    QLabel* m_title;
    QComboBox* m_standard;
    QCheckBox* m_follow;
    QProgressBar* m_progress;
    Banner* m_notice;
    Overview* m_overview;
    QLineEdit* m_search;
    QCheckBox* m_failuresOnly;
    QLabel* m_shown;
    QPushButton* m_clear;
    QPushButton* m_repair;
    RecordBrowser* m_browser;
    LatestJob m_export;
};

} // namespace mendbench::ui
