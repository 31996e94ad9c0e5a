#include "ui/logs/mapping_dialog.h"

#include "logs/record.h"
#include "ui/common/widgets.h"
#include "ui/logs/record_model.h"

#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QPushButton>
#include <QTreeWidget>

namespace mendbench::ui {

MappingDialog::MappingDialog(const std::vector<std::string>& samples, const logs::Mapping& given, QWidget* parent)
    : QDialog(parent)
    , m_preview(listView(tr("Preview"), "mappingPreview", {tr("Id"), tr("Model"), tr("Time (UTC)"), tr("Output")},
                         tr("Choose the field that holds the model's output.")))
    , m_accept(primaryButton(tr("Open log"), "acceptMapping"))
{
    for (const std::string& sample : samples)
        m_samples.emplace_back(sample);
    logs::Mapping guess = logs::guessMapping(m_samples, given);
    QStringList paths{QString()};
    for (const std::string& path : logs::fieldPaths(m_samples))
        paths << toQString(path);
    const QStringList titles{tr("Output"), tr("Input"),     tr("Expected"),  tr("Id"),      tr("Model"),
                             tr("Time"),   tr("Schema"),    tr("Tool"),      tr("Attempt"), tr("Stop reason"),
                             tr("Error"),  tr("Tokens in"), tr("Tokens out")};
    const std::array forms{new QFormLayout, new QFormLayout};
    for (size_t i = 0; i < logs::roles.size(); ++i) {
        const std::string role(logs::roles[i]);
        QComboBox* field = m_fields[role] =
            comboBox(titles[i], "map_" + toQString(role), role == "output" ? paths + QStringList{"."} : paths);
        field->setEditable(true);
        field->completer()->setFilterMode(Qt::MatchContains);
        field->completer()->setCompletionMode(QCompleter::PopupCompletion);
        field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        field->setCurrentText(toQString(guess[role]));
        forms[2 * i / logs::roles.size()]->addRow(titles[i], field);
        connect(field, &QComboBox::currentTextChanged, this, &MappingDialog::preview);
    }
    QPushButton* cancel = button(tr("Cancel"), "cancel");
    m_accept->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_accept, &QPushButton::clicked, this, &QDialog::accept);
    fillDialog(
        this, tr("Log Fields"),
        column(
            {note(tr(
                 R"(Say where this log keeps things. Only the output is needed; "." takes each whole record as one. Model may be any field to break the log down by, such as a prompt's version.)")),
             row({{forms[0], 1}, {forms[1], 1}}, wideGap),
             {m_preview, 1},
             row({{}, cancel, m_accept})}),
        {760, 520});
    preview();
}

logs::Mapping MappingDialog::mapping() const
{
    logs::Mapping mapping;
    for (const auto& [role, field] : m_fields)
        mapping[role] = field->currentText().trimmed().toStdString();
    return mapping;
}

void MappingDialog::preview()
{
    m_preview->clear();
    const logs::Mapping chosen = logs::guessMapping(m_samples, mapping());
    const logs::Format format = logs::formatFor(chosen);
    logs::RecordReader reader;
    bool anyOutput = false;
    for (uint32_t i = 0; i < m_samples.size() && !chosen.at("output").empty(); ++i) {
        for (const logs::Record& record : reader.read(m_samples[i].text(), i + 1, format)) {
            addRow(m_preview, {oneLine(record.id), oneLine(record.model), timeText(record.time.value_or(0)),
                               oneLine(record.error.empty() ? record.output : record.error)});
            anyOutput |= record.error.empty();
        }
    }
    fitColumns(m_preview, 24);
    m_accept->setEnabled(anyOutput);
}

} // namespace mendbench::ui
