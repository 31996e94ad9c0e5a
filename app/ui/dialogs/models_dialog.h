#pragma once

#include "ui/common/latest_job.h"
#include "ui/session/models.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace mendbench::ui {

class Banner;

/// Adds, edits and tests models. Nothing is stored until Save, and nothing is sent until a button is pressed.
class ModelsDialog final : public QDialog {
    Q_OBJECT

public:
    ModelsDialog(Models& models, Session& session, QWidget* parent);

    void accept() override;

private:
    /// A model's form as typed.
    struct Entry {
        providers::Endpoint endpoint;
        bool local = false;
        /// A key that was typed.
        std::string key;
        QString fault;
    };

    QWidget* buildForm();
    QPushButton* buildAddButton();
    Entry* current();
    void add(providers::Endpoint endpoint, bool local);
    void showEntry();
    void readForm();
    void withModel(const std::function<void(Models::ModelPtr)>& use);
    void listModels();
    void test();

    Models& m_models;
    Session& m_session;
    std::vector<Entry> m_entries;
    bool m_showing = false;

    QListWidget* m_list;
    QWidget* m_details = nullptr;
    QWidget* m_hint;
    QFormLayout* m_form;
    std::map<std::string, QLineEdit*> m_inputs;
    QWidget* m_fileRow = nullptr;
    QWidget* m_modelRow = nullptr;
    QWidget* m_keyRow = nullptr;
    QComboBox* m_api;
    QComboBox* m_model;
    QComboBox* m_jsonMode;
    Banner* m_result;
    LatestJob m_job;
};

} // namespace mendbench::ui
