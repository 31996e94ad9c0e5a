#include "ui/dialogs/models_dialog.h"

#include "providers/secrets.h"
#include "ui/common/banner.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/session/session.h"

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QScopedValueRollback>

namespace mendbench::ui {
namespace {

using namespace providers;

template <typename Number>
QString textOf(std::optional<Number> value)
{
    return value ? QString::number(*value) : QString();
}

/// Nothing for an empty field. Anything but a number in range sets `fault`.
std::optional<double> numberIn(const QLineEdit* input, double least, double most, QString& fault)
{
    QString text = input->text().trimmed();
    bool ok = false;
    const double value = (least >= 1 ? text.remove(',').remove(' ') : text.replace(',', '.')).toDouble(&ok);
    if (ok && value >= least && value <= most)
        return value;
    if (!text.isEmpty())
        fault = ModelsDialog::tr("%1 must be a number from %2 to %3.")
                    .arg(input->accessibleName())
                    .arg(least)
                    .arg(most, 0, 'f', 0);
    return std::nullopt;
}

} // namespace

ModelsDialog::ModelsDialog(Models& models, Session& session, QWidget* parent)
    : QDialog(parent)
    , m_models(models)
    , m_session(session)
    , m_list(named(new QListWidget, tr("Models"), "modelList"))
    , m_hint(emptyState(tr("No model is set up yet"),
                        tr("Press Add and choose a provider. Ollama runs a model on this computer, with no account."),
                        {}))
    , m_form(new QFormLayout)
    , m_api(comboBox(tr("Protocol"), "api", {tr("OpenAI-compatible"), tr("Anthropic")}))
    , m_model(comboBox(tr("Model"), "modelName"))
    , m_jsonMode(comboBox(tr("Server's JSON mode"), "jsonMode",
                          {tr("When the prompt asks"), tr("Any JSON"), tr("Always the schema"), tr("Off")}))
    , m_result(new Banner("modelResult"))
    , m_job([this](const QString& problem) { m_result->setMessage(sentence(problem), Banner::problem()); })
{
    QPushButton* remove = button(tr("Remove"), "removeModel", "remove");
    QPushButton* cancel = button(tr("Cancel"), "cancel");
    QPushButton* save = primaryButton(tr("Save"), "saveModels");
    save->setDefault(true);
    m_list->setMaximumWidth(32 * fontMetrics().averageCharWidth());
    m_details = buildForm();
    fillDialog(
        this, tr("Models"),
        column(
            {{row({column({{m_list, 1}, row({buildAddButton(), remove})}), {m_details, 1}, {m_hint, 1}}, wideGap), 1},
             m_result,
             row({{}, cancel, save})}),
        {820, 520});

    remove->setEnabled(false);
    connect(m_list, &QListWidget::currentRowChanged, remove, [remove](int row) { remove->setEnabled(row >= 0); });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, &ModelsDialog::accept);
    connect(m_list, &QListWidget::currentRowChanged, this, &ModelsDialog::showEntry);
    connect(remove, &QPushButton::clicked, this, [this] {
        if (const int index = m_list->currentRow(); index >= 0) {
            delete m_list->takeItem(index);
            m_entries.erase(m_entries.begin() + index);
            showEntry();
        }
    });
    for (const Endpoint& endpoint : models.endpoints())
        add(endpoint, !endpoint.localModel.empty());
    if (models.chosen())
        m_list->setCurrentRow(static_cast<int>(models.chosen() - models.endpoints().data()));
    showEntry();
}

QPushButton* ModelsDialog::buildAddButton()
{
    QPushButton* addButton = button(tr("Add"), "addModel", "add");
    auto* menu = new QMenu(addButton);
    for (const Preset& preset : presets())
        menu->addAction(toQString(preset.name), this, [this, preset] {
            add({std::string(preset.name), preset.api, std::string(preset.baseUrl)}, false);
        });
    menu->addSeparator();
    menu->addAction(tr("GGUF file, with llama-server"), this,
                    [this] { add({.label = tr("Local").toStdString()}, true); });
    menu->addAction(tr("Custom address"), this, [this] { add({.label = tr("Custom").toStdString()}, false); });
    addButton->setMenu(menu);
    return addButton;
}

QWidget* ModelsDialog::buildForm()
{
    const auto input = [this](const char* name, const QString& title, const QString& placeholder = {}) {
        QLineEdit* field = m_inputs[name] = lineEdit(title, name, placeholder);
        connect(field, &QLineEdit::textChanged, this, &ModelsDialog::readForm);
        return field;
    };
    QPushButton* browse = button(tr("Browse…"), "browseModel");
    QPushButton* list = button(tr("List models"), "listModels");
    QPushButton* forget = button(tr("Forget"), "forgetKey");
    QPushButton* tryIt = button(tr("Test connection"), "testModel", "run");
    m_model->setEditable(true);
    m_model->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_fileRow = panel(row(
        {{input("localModel", tr("Model file"), tr("a GGUF file, or a Hugging Face name to download")), 1}, browse}));
    m_modelRow = panel(row({{m_model, 1}, list}));
    m_keyRow = panel(row({{input("key", tr("Key")), 1}, forget}));
    m_inputs["key"]->setEchoMode(QLineEdit::Password);
    m_form->addRow(tr("Name"), input("label", tr("Name")));
    m_form->addRow(tr("Model file"), m_fileRow);
    m_form->addRow(tr("Address"), input("baseUrl", tr("Address"), "http://127.0.0.1:8080/v1"));
    m_form->addRow(tr("Protocol"), m_api);
    m_form->addRow(tr("Key"), m_keyRow);
    m_form->addRow(tr("or its variable"),
                   input("keyVariable", tr("Key variable"), tr("the name of an environment variable")));
    m_form->addRow(tr("Model"), m_modelRow);
    m_form->addRow(tr("Temperature"),
                   row({input("temperature", tr("Temperature"), tr("left out")), label(tr("Token cap")),
                        input("maxTokens", tr("Token cap"), tr("none")), label(tr("Time-out (s)")),
                        input("timeout", tr("Time-out"), QString::number(Endpoint().timeoutSeconds))}));
    m_form->addRow(tr("JSON mode"), row({{m_jsonMode, 1},
                                         label(tr("Context")),
                                         {input("context", tr("Context"), tr("tokens; local models only")), 1}}));
    m_form->addRow(tr("Extra fields"), input("extraFields", tr("Extra request fields"), R"({"top_p": 0.9})"));
    m_form->addRow(tr("Price in"), row({input("inputPrice", tr("Input price"), tr("per million")), label(tr("Cached")),
                                        input("cachedInputPrice", tr("Cached input price"), tr("the same")),
                                        label(tr("Out")), input("outputPrice", tr("Output price"), tr("per million")),
                                        input("currency", tr("Currency"), toQString(runner::defaultCurrency))}));
    m_inputs["currency"]->setMaximumWidth(8 * fontMetrics().averageCharWidth());
    m_form->addRow(QString(), row({tryIt, {note(tr("Makes one short call.")), 1}}));

    for (QComboBox* box : {m_api, m_model, m_jsonMode})
        connect(box, &QComboBox::currentTextChanged, this, &ModelsDialog::readForm);
    connect(list, &QPushButton::clicked, this, &ModelsDialog::listModels);
    connect(tryIt, &QPushButton::clicked, this, &ModelsDialog::test);
    connect(browse, &QPushButton::clicked, this, [this] {
        for (const QString& path : askOpenPaths(this, tr("Choose a Model"), tr("GGUF models (*.gguf)")))
            m_inputs["localModel"]->setText(path);
    });
    connect(forget, &QPushButton::clicked, this, [this] {
        m_inputs["key"]->clear();
        m_models.keys().set(current()->endpoint.baseUrl, {}, this, [this](bool) {
            m_result->setMessage(tr("The key for this address is forgotten."), Banner::news());
        });
    });
    return panel(column({m_form, {}}));
}

ModelsDialog::Entry* ModelsDialog::current()
{
    const auto index = static_cast<size_t>(m_list->currentRow());
    return index < m_entries.size() ? &m_entries[index] : nullptr;
}

void ModelsDialog::add(Endpoint endpoint, bool local)
{
    const std::string stem = endpoint.label;
    for (int number = 2;
         std::ranges::any_of(m_entries, [&](const Entry& entry) { return entry.endpoint.label == endpoint.label; });
         ++number)
        endpoint.label = stem + " " + std::to_string(number);
    m_list->addItem(toQString(endpoint.label));
    m_entries.push_back({std::move(endpoint), local});
    m_list->setCurrentRow(m_list->count() - 1);
    if (isVisible())
        m_inputs[local ? "localModel" : "baseUrl"]->setFocus();
}

void ModelsDialog::showEntry()
{
    m_job.cancel();
    m_result->clear();
    const Entry* entry = current();
    m_details->setVisible(entry != nullptr);
    m_hint->setVisible(entry == nullptr);
    if (!entry)
        return;
    const QScopedValueRollback guard(m_showing, true);
    const Endpoint& endpoint = entry->endpoint;
    const std::map<std::string, QString> texts = {{"label", toQString(endpoint.label)},
                                                  {"localModel", toQString(endpoint.localModel)},
                                                  {"baseUrl", toQString(endpoint.baseUrl)},
                                                  {"key", toQString(entry->key)},
                                                  {"keyVariable", toQString(endpoint.keyVariable)},
                                                  {"temperature", textOf(endpoint.temperature)},
                                                  {"maxTokens", textOf(endpoint.maxTokens)},
                                                  {"timeout", QString::number(endpoint.timeoutSeconds)},
                                                  {"extraFields", toQString(endpoint.extraFields)},
                                                  {"currency", toQString(endpoint.currency)},
                                                  {"inputPrice", textOf(endpoint.inputPrice)},
                                                  {"outputPrice", textOf(endpoint.outputPrice)},
                                                  {"cachedInputPrice", textOf(endpoint.cachedInputPrice)},
                                                  {"context", textOf(endpoint.context)}};
    for (const auto& [name, text] : texts)
        m_inputs[name]->setText(text);
    m_inputs["key"]->setPlaceholderText(keyFromEnvironment(endpoint).empty()
                                            ? (m_models.find(endpoint.label)
                                                   ? tr("leave empty to keep any key as it is")
                                                   : tr("if the server needs one; it goes to the system keychain"))
                                            : tr("taken from %1").arg(toQString(keyVariableFor(endpoint))));
    m_api->setCurrentIndex(static_cast<int>(endpoint.api));
    m_jsonMode->setCurrentIndex(static_cast<int>(endpoint.jsonMode));
    m_model->clear();
    m_model->setCurrentText(toQString(endpoint.model));
    m_form->setRowVisible(m_fileRow, entry->local);
    for (QWidget* remote :
         std::initializer_list<QWidget*>{m_inputs["baseUrl"], m_api, m_keyRow, m_inputs["keyVariable"], m_modelRow})
        m_form->setRowVisible(remote, !entry->local);
}

void ModelsDialog::readForm()
{
    Entry* entry = current();
    if (!entry || m_showing)
        return;
    const auto text = [this](const char* name) { return m_inputs[name]->text().trimmed().toStdString(); };
    entry->fault.clear();
    const auto numberOf = [&](const char* name, double least, double most) {
        return numberIn(m_inputs[name], least, most, entry->fault);
    };
    const auto countOf = [&](const char* name, double least) {
        const auto count = numberOf(name, least, 1e7);
        return count ? std::optional(static_cast<int>(*count)) : std::nullopt;
    };
    entry->endpoint = {text("label"),
                       static_cast<Api>(m_api->currentIndex()),
                       text("baseUrl"),
                       m_model->currentText().trimmed().toStdString(),
                       text("localModel"),
                       text("keyVariable"),
                       numberOf("temperature", 0, 2),
                       countOf("maxTokens", 1),
                       static_cast<int>(numberOf("timeout", 1, 86400).value_or(Endpoint().timeoutSeconds)),
                       static_cast<JsonMode>(m_jsonMode->currentIndex()),
                       text("extraFields"),
                       numberOf("inputPrice", 0, 1e6),
                       numberOf("outputPrice", 0, 1e6),
                       numberOf("cachedInputPrice", 0, 1e6),
                       countOf("context", 256),
                       text("currency").empty() ? Endpoint().currency : text("currency")};
    entry->key = text("key");
    // A key pasted here by mistake would be written to the settings.
    if (static const QRegularExpression variable("^([A-Z_][A-Z0-9_]{0,63})?$");
        !variable.match(toQString(text("keyVariable"))).hasMatch())
        entry->fault =
            tr("The variable must be a name such as MY_API_KEY. The key itself belongs in the field above it.");
    m_list->currentItem()->setText(toQString(entry->endpoint.label));
}

void ModelsDialog::withModel(const std::function<void(Models::ModelPtr)>& use)
{
    const Entry& entry = *current();
    if (const QString fault = entry.fault.isEmpty() ? toQString(checkEndpoint(entry.endpoint)) : entry.fault;
        !fault.isEmpty())
        return m_result->setMessage(entry.local && entry.endpoint.localModel.empty() ? tr("Choose a model file first.")
                                                                                     : sentence(fault),
                                    Banner::problem());
    m_result->setMessage(entry.local ? tr("Starting llama-server…") : tr("Asking the server…"), Banner::news());
    if (entry.key.empty())
        m_models.acquire(entry.endpoint, this, use);
    else
        use(std::make_shared<HttpModel>(entry.endpoint, entry.key));
}

void ModelsDialog::listModels()
{
    withModel([this](const Models::ModelPtr& model) {
        m_job.start(
            [model](const LatestJob::Context& context) {
                return static_cast<HttpModel&>(*model).listModels(context.stop);
            },
            [this](const std::vector<std::string>& names) {
                const QString typed = m_model->currentText();
                m_model->clear();
                for (const std::string& name : names)
                    m_model->addItem(toQString(name));
                if (!typed.isEmpty())
                    m_model->setCurrentText(typed);
                m_result->setMessage(
                    plural(std::ssize(names), tr("The server offers %1 model."), tr("The server offers %1 models.")),
                    names.empty() ? Banner::caution() : lookOf(schema::Verdict::Valid));
            });
    });
}

void ModelsDialog::test()
{
    withModel([this](const Models::ModelPtr& model) {
        const auto notify = [this](const QString& notice) { m_result->setMessage(notice, Banner::caution()); };
        m_job.start(
            [model, notify](const LatestJob::Context& context) {
                return model->complete({{{"user", R"(Reply with this JSON only: {"ok": true})"}}},
                                       {{}, context.relay(notify)}, context.stop);
            },
            [this](const repair::Reply& reply) {
                if (reply.isAttempt())
                    m_result->setMessage(
                        tr("It works: %1 answered in %2 s.").arg(toQString(reply.model)).arg(reply.seconds, 0, 'f', 1),
                        lookOf(schema::Verdict::Valid));
                else
                    m_result->setMessage(sentence(toQString(reply.error)), Banner::problem());
            });
    });
}

void ModelsDialog::accept()
{
    std::vector<Endpoint> endpoints;
    for (Entry& entry : m_entries) {
        Endpoint& endpoint = entry.endpoint;
        const auto hasModelsName = [&](const Entry& other) { return other.endpoint.label == endpoint.model; };
        if (toQString(endpoint.label) == tr("Custom") && !endpoint.model.empty() &&
            std::ranges::none_of(m_entries, hasModelsName))
            endpoint.label = endpoint.model;
        QString fault = entry.fault.isEmpty() ? sentence(toQString(checkEndpoint(endpoint))) : entry.fault;
        for (const ExtraKey& key : keysIn(endpoint.extraFields)) {
            if (key.writtenOut)
                fault =
                    tr(R"(The extra fields hold a key, which would be stored. Write "${%1}" there, and set that environment variable.)")
                        .arg(toQString(key.variable));
        }
        if (endpoint.label.empty() || std::ranges::find(endpoints, endpoint.label, &Endpoint::label) != endpoints.end())
            fault = tr("Each model needs a name of its own.");
        else if (entry.local ? endpoint.localModel.empty() : fault.isEmpty() && endpoint.model.empty())
            fault = entry.local ? tr("Choose a model file, or type a Hugging Face name.")
                                : tr("Type the model's name, or press List models.");
        if (!fault.isEmpty()) {
            m_list->setCurrentRow(static_cast<int>(endpoints.size()));
            return m_result->setMessage(fault, Banner::problem());
        }
        endpoints.push_back(endpoint);
    }
    for (const Entry& entry : m_entries) {
        if (entry.key.empty())
            continue;
        m_models.keys().set(entry.endpoint.baseUrl, entry.key, &m_session, [&session = m_session](bool stored) {
            if (!stored)
                session.inform(tr("There is no system keychain, so the key is kept in memory until Mendbench closes. "
                                  "To keep it, name an environment variable instead."));
        });
    }
    m_models.setEndpoints(std::move(endpoints));
    if (current())
        m_models.choose(current()->endpoint.label);
    QDialog::accept();
}

} // namespace mendbench::ui
