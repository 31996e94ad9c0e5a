#include "ui/logs/mapping_dialog.h"

#include "logs/nested_records.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/logs/record_model.h"
#include "ui/logs/record_tree.h"

#include <QApplication>
#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace mendbench::ui {

MappingDialog::MappingDialog(const logs::UnknownFormat& log, const logs::Mapping& given, QWidget* parent)
    : QDialog(parent)
    , m_asRead(log.samples)
    , m_hint(label({}, "muted"))
    , m_tree(new RecordTree)
    , m_preview(listView(tr("Preview"), "mappingPreview",
                         {tr("Id"), tr("Model"), tr("Time (UTC)"), tr("Output"), tr("Input")},
                         tr("Choose the field that holds the model's output.")))
    , m_accept(primaryButton(tr("Open log"), "acceptMapping"))
{
    for (const std::string& text : log.document.empty() ? std::span(log.samples) : std::span(&log.document, 1))
        m_documents.emplace_back(text);
    const QStringList titles{tr("Output"), tr("Input"),     tr("System prompt"), tr("Expected"),
                             tr("Id"),     tr("Model"),     tr("Time"),          tr("List of records"),
                             tr("Schema"), tr("Tool"),      tr("Attempt"),       tr("Stop reason"),
                             tr("Error"),  tr("Tokens in"), tr("Tokens out")};
    const std::array forms{new QFormLayout, new QFormLayout};
    for (size_t i = 0; i < logs::roles.size(); ++i) {
        const std::string role(logs::roles[i]);
        QComboBox* field = m_fields[role] = comboBox(titles[i], "map_" + toQString(role));
        field->setEditable(true);
        field->completer()->setFilterMode(Qt::MatchContains);
        field->completer()->setCompletionMode(QCompleter::PopupCompletion);
        field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        forms[2 * i / logs::roles.size()]->addRow(titles[i], field);
        if (role == "records")
            connect(field, &QComboBox::currentTextChanged, this,
                    [this](const QString& path) { takeRecords({{"records", path.trimmed().toStdString()}}); });
        else
            connect(field, &QComboBox::currentTextChanged, this, &MappingDialog::preview);
    }
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, const QWidget* now) {
        for (const auto& [role, field] : m_fields) {
            if (now == field)
                setRole(role);
        }
    });
    connect(m_tree, &RecordTree::fieldChosen, this, &MappingDialog::assign);
    QPushButton* cancel = button(tr("Cancel"), "cancel");
    m_accept->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_accept, &QPushButton::clicked, this, &QDialog::accept);
    auto* reason = new Banner("mappingReason");
    fillDialog(this, tr("Log Fields"),
               column({reason,
                       {row({{column({m_hint, {m_tree, 1}}, tightGap), 5}, {forms[0], 4}, {forms[1], 4}}, wideGap), 3},
                       {m_preview, 2},
                       row({{note(tr(R"(Only the output is needed; "." takes each whole record as one.)")), 1},
                            cancel,
                            m_accept})}),
               {1040, 620});
    reason->setMessage(log.cause.empty() ? QString() : sentence(toQString(log.cause)) + '.', Banner::caution());
    takeRecords(given);
    setRole("output");
    m_fields["output"]->setFocus();
}

void MappingDialog::takeRecords(logs::Mapping given)
{
    constexpr size_t mostSamples = 40;
    m_samples.clear();
    const std::string list = given["records"];
    for (const json::Document& document : std::span(m_documents).first(list.empty() ? 0 : m_documents.size())) {
        logs::forEachNestedRecord(document.root(), given, [&](const std::string& record, const json::Value&) {
            if (m_samples.size() < mostSamples)
                m_samples.emplace_back(record);
        });
    }
    for (const std::string& record : std::span(m_asRead).first(list.empty() ? m_asRead.size() : 0))
        m_samples.emplace_back(record);
    m_recognised = logs::recogniseLog(m_samples, {}).has_value();
    logs::Mapping guess = m_recognised ? given : logs::guessMapping(m_samples, given);
    QStringList paths{QString()};
    for (const std::string& path : logs::fieldPaths(m_samples))
        paths << toQString(path);
    for (const auto& [role, field] : m_fields) {
        const QSignalBlocker blocker(field);
        if (role != "records") {
            field->clear();
            field->addItems(role == "output" ? paths + QStringList{"."} : paths);
        }
        if (field->currentText().trimmed() != toQString(guess[role]))
            field->setCurrentText(toQString(guess[role]));
        field->lineEdit()->setPlaceholderText(m_recognised || role == "records" ? tr("automatic") : QString());
    }
    if (m_role != "records" && !m_samples.empty())
        m_tree->showRecord(m_samples[0].root());
    preview();
}

void MappingDialog::setRole(const std::string& role)
{
    const bool otherTree = (role == "records") != (m_role == "records");
    m_role = role;
    m_hint->setText(tr("Click a field to set: %1").arg(m_fields[role]->accessibleName()));
    if (const auto& shown = role == "records" ? m_documents : m_samples; otherTree && !shown.empty())
        m_tree->showRecord(shown[0].root());
}

void MappingDialog::assign(QString path)
{
    if (m_role != "records")
        return m_fields[m_role]->setCurrentText(path);
    // One item stands for all of its list.
    static const QRegularExpression itemNumber(R"((?<![^/])\d+(?![^/]))");
    m_fields["records"]->setCurrentText(path.replace(itemNumber, "*"));
    // The tree is in the middle of its click, so it is filled again afterwards.
    QMetaObject::invokeMethod(this, [this] { setRole("output"); }, Qt::QueuedConnection);
}

logs::Mapping MappingDialog::mapping() const
{
    logs::Mapping mapping;
    for (const auto& [role, field] : m_fields)
        mapping[role] = field->currentText().trimmed().toStdString();
    const bool automatic = m_recognised && mapping["output"].empty();
    std::erase_if(mapping,
                  [&](const auto& entry) { return entry.second.empty() && (automatic || entry.first == "records"); });
    return mapping;
}

void MappingDialog::preview()
{
    m_preview->clear();
    const logs::Mapping given = mapping();
    const auto recognised = given.contains("output") ? std::nullopt : logs::recogniseLog(m_samples, given);
    const logs::Format format = recognised.value_or(logs::formatFor(logs::guessMapping(m_samples, given)));
    logs::RecordReader reader;
    bool anyOutput = false;
    for (uint32_t i = 0; i < m_samples.size() && (recognised || !format.text.empty() || !format.calls.empty()); ++i) {
        for (const logs::Record& record : reader.read(m_samples[i].text(), i + 1, format)) {
            addRow(m_preview, {oneLine(record.id), oneLine(record.model), timeText(record.time.value_or(0)),
                               oneLine(record.error.empty() ? record.output : record.error),
                               oneLine(repair::inputText(record.input))});
            anyOutput |= record.error.empty();
        }
    }
    fitColumns(m_preview, 48);
    m_accept->setEnabled(anyOutput);
}

} // namespace mendbench::ui
