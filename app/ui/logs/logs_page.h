#pragma once

#include "store/saved_run.h"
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
class Batch;
class Overview;
class RecordBrowser;

/// A log's totals, failures and records.
class LogsPage final : public Page {
    Q_OBJECT

public:
    LogsPage(Session& session, Models& models);

    bool canRun() const override { return m_controller.view() && !m_controller.view()->rows.empty(); }
    bool canStop() const override;
    /// Offers to repair the chosen records.
    void run() override;
    void stop() override;
    std::vector<std::string> sampleOutputs() const override;
    std::vector<repair::Case> chosenCases() const override;
    /// The last batch on this log or, with none, the repairs that the log itself holds and those of local mending.
    ReviewSource reviewSource() const override;

    /// Whether the open log is judged only by its records' own schemas, and no rule.
    bool ignoresWorkspaceSchema() const;
    LogController& controller() { return m_controller; }
    RecordBrowser& browser() { return *m_browser; }
    void askToOpen(bool folder = false);
    void openSample();
    void editFields();
    void openRecord();
    /// Shows the last batch again.
    void showBatch();
    void useRecordSchema();
    void exportRecords(const QString& path);
    void focusSearch();

signals:
    void runChosen(const mendbench::store::SavedRun& run);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* buildContent();
    void refresh();
    void refreshFilter();
    void openDialogOn(const std::shared_ptr<Batch>& batch);
    void refreshBatchButton();
    void lendRun(const repair::Run& run);
    void askForMapping(const logs::UnknownFormat& log);

    Session& m_session;
    Models& m_models;
    LogController m_controller;
    QStackedWidget* m_stack;
    QLabel* m_title;
    QComboBox* m_standard;
    QCheckBox* m_follow;
    QString m_lastOpened;
    QProgressBar* m_progress;
    Banner* m_notice;
    Overview* m_overview;
    QLineEdit* m_search;
    QCheckBox* m_failuresOnly;
    QLabel* m_shown;
    QPushButton* m_clear;
    QPushButton* m_repair;
    QPushButton* m_batchButton;
    RecordBrowser* m_browser;
    /// The last batch that was started, and the result of it that was last opened.
    std::shared_ptr<Batch> m_batch;
    size_t m_openedResult = 0;
    LatestJob m_export;
};

} // namespace mendbench::ui
