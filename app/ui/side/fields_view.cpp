#include "ui/side/fields_view.h"

#include "schema/formats.h"
#include "ui/common/widgets.h"
#include "json/pointer.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

using schema::Field;
using schema::FieldEditor;

const std::vector<std::pair<QString, QString>>& typeNames()
{
    static const std::vector<std::pair<QString, QString>> names = {{"string", FieldsView::tr("text")},
                                                                   {"number", FieldsView::tr("number")},
                                                                   {"integer", FieldsView::tr("whole number")},
                                                                   {"boolean", FieldsView::tr("true or false")},
                                                                   {"object", FieldsView::tr("object")},
                                                                   {"array", FieldsView::tr("list")},
                                                                   {"null", FieldsView::tr("null")},
                                                                   {"any", FieldsView::tr("any")}};
    return names;
}

/// Separated by commas; a value that holds one is written as a JSON string.
QString writeValues(const std::vector<std::string>& values)
{
    QStringList parts;
    for (const std::string& value : values)
        parts << toQString(value.empty() || value != json::trimmed(value) ||
                                   value.find_first_of(",\"\n") != std::string::npos
                               ? json::quote(value)
                               : value);
    return parts.join(", ");
}

std::vector<std::string> readValues(const QString& text)
{
    static const QRegularExpression part(R"("(?:[^"\\]|\\.)*"|[^,\s][^,]*)");
    std::vector<std::string> values;
    for (const QRegularExpressionMatch& match : part.globalMatch(text)) {
        const json::OwnedDocument quoted(match.captured().trimmed().toStdString());
        values.emplace_back(quoted.ok() && quoted.root().isString() ? quoted.root().text() : quoted.text());
    }
    return values;
}

QString summaryOf(const Field& field)
{
    const auto type =
        std::ranges::find(typeNames(), toQString(field.type), [](const auto& entry) { return entry.first; });
    const QString kind = !field.allowed.empty()      ? writeValues(field.allowed).left(200)
                         : !field.format.empty()     ? toQString(field.format)
                         : type != typeNames().end() ? type->second
                                                     : FieldsView::tr("one of several");
    return field.nullable ? FieldsView::tr("%1 or null").arg(kind) : kind;
}

} // namespace

FieldsView::FieldsView(Session& session)
    : m_session(session)
    , m_tree(listView(tr("Fields"), "fields", {tr("Field"), tr("Type"), tr("Required")},
                      tr("The schema is not JSON. Put it right in the JSON view.")))
    , m_add(iconButton(tr("Add field"), "addField", "add"))
    , m_remove(iconButton(tr("Remove"), "removeField", "remove"))
    , m_form(new QFormLayout)
    , m_name(lineEdit(tr("Name"), "fieldName"))
    , m_type(comboBox(tr("Type"), "fieldType"))
    , m_required(checkBox(tr("Required"), "fieldRequired"))
    , m_nullable(checkBox(tr("May be null"), "fieldNullable"))
    , m_closed(checkBox(tr("No other keys"), "fieldClosed"))
    , m_allowed(lineEdit(tr("Allowed values"), "fieldAllowed", tr("any, or a, b, c")))
    , m_least(lineEdit(tr("At least"), "fieldLeast", tr("at least")))
    , m_most(lineEdit(tr("At most"), "fieldMost", tr("at most")))
    , m_pattern(lineEdit(tr("Pattern"), "fieldPattern", tr("a regular expression")))
    , m_format(comboBox(tr("Format"), "fieldFormat"))
{
    setFocusProxy(m_tree);
    m_tree->setIndentation(wideGap - 2);
    m_tree->setUniformRowHeights(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_tree->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(2, QHeaderView::ResizeToContents);
    for (QToolButton* action : {m_add, m_remove})
        action->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_add->setToolTip(tr("Add a field inside the chosen object, or beside the chosen field"));
    buildForm();
    setLayout(column({{m_tree, 1}, row({m_add, m_remove, {}}, 2), m_formPanel}, tightGap));
    connectForm();
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &FieldsView::showField);
    connect(m_add, &QToolButton::clicked, this, &FieldsView::addField);
    connect(m_remove, &QToolButton::clicked, this, [this] { change(&FieldEditor::remove); });
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & Session::Schema) != 0 && isVisible())
            refresh();
    });
}

void FieldsView::buildForm()
{
    for (const auto& [type, name] : typeNames())
        m_type->addItem(name, type);
    m_type->setPlaceholderText(tr("one of several"));
    m_format->addItem(tr("none"), QString());
    for (const schema::Format& format : schema::formats())
        m_format->addItem(toQString(format.name), toQString(format.name));
    m_range = panel(row({m_least, m_most}, tightGap));
    m_form->setVerticalSpacing(tightGap);
    m_form->addRow(tr("Name"), m_name);
    m_form->addRow(tr("Type"), m_type);
    m_form->addRow(QString(), panel(row({m_required, m_nullable, {}})));
    m_form->addRow(QString(), m_closed);
    m_form->addRow(tr("Allowed"), m_allowed);
    m_form->addRow(tr("Range"), m_range);
    m_form->addRow(tr("Pattern"), m_pattern);
    m_form->addRow(tr("Format"), m_format);
    m_formPanel = panel(m_form);
}

void FieldsView::connectForm()
{
    const auto whenEdited = [this](QLineEdit* input, const std::function<std::string(const FieldEditor&)>& edit) {
        connect(input, &QLineEdit::editingFinished, this, [this, input, edit] {
            if (input->isModified()) {
                input->setModified(false);
                change(edit);
            }
        });
    };
    const auto typed = [](const QLineEdit* input) { return input->text().trimmed().toStdString(); };
    whenEdited(m_name, [=, this](const FieldEditor& editor) {
        std::string text = editor.rename(typed(m_name));
        m_chosenPointer = json::childPointer(json::parentPointer(m_chosenPointer), typed(m_name));
        return text;
    });
    whenEdited(m_allowed,
               [this](const FieldEditor& editor) { return editor.setAllowed(readValues(m_allowed->text())); });
    for (QLineEdit* bound : {m_least, m_most})
        whenEdited(bound,
                   [=, this](const FieldEditor& editor) { return editor.setRange(typed(m_least), typed(m_most)); });
    whenEdited(m_pattern, [this](const FieldEditor& editor) {
        return editor.setTextKeyword("pattern", m_pattern->text().toStdString());
    });
    connect(m_type, &QComboBox::activated, this, [this] {
        change([this](const FieldEditor& editor) {
            return editor.setType(m_type->currentData().toString().toStdString());
        });
    });
    connect(m_format, &QComboBox::activated, this, [this] {
        change([this](const FieldEditor& editor) {
            return editor.setTextKeyword("format", m_format->currentData().toString().toStdString());
        });
    });
    for (const auto& [box, setter] :
         {std::pair(m_required, &FieldEditor::setRequired), std::pair(m_nullable, &FieldEditor::setNullable),
          std::pair(m_closed, &FieldEditor::setClosed)})
        connect(box, &QCheckBox::clicked, this, [this, set = setter](bool on) {
            change([&](const FieldEditor& editor) { return (editor.*set)(on); });
        });
}

void FieldsView::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void FieldsView::refresh()
{
    {
        const QSignalBlocker blocker(m_tree);
        m_tree->clear();
        m_fields.clear();
        m_root = schema::readFields(m_session.recipe().schema, m_session.contract().schema->rootPointer());
        if (m_root)
            addItem(m_tree->invisibleRootItem(), *m_root);
        m_tree->expandAll();
        if (!m_tree->currentItem())
            m_tree->setCurrentItem(m_tree->topLevelItem(0));
    }
    showField();
}

void FieldsView::addItem(QTreeWidgetItem* parent, const Field& field)
{
    const QString name = field.role == Field::Root    ? tr("(output)")
                         : field.role == Field::Items ? tr("(each item)")
                                                      : oneLine(field.name, 24);
    auto* item = new QTreeWidgetItem(parent, {name, summaryOf(field),
                                              field.required                  ? tr("yes")
                                              : field.role == Field::Property ? tr("no")
                                                                              : QString()});
    item->setToolTip(1, plainTooltip(item->text(1)));
    m_fields[item] = &field;
    if (field.pointer == m_chosenPointer && !m_tree->currentItem())
        m_tree->setCurrentItem(item);
    for (const Field& child : field.children)
        addItem(item, child);
}

const Field* FieldsView::chosen() const
{
    const auto found = m_fields.find(m_tree->currentItem());
    return found == m_fields.end() ? nullptr : found->second;
}

void FieldsView::showField()
{
    const Field* field = chosen();
    m_formPanel->setVisible(field != nullptr);
    m_add->setEnabled(field != nullptr);
    m_remove->setEnabled(field && field->role != Field::Root);
    if (!field)
        return;
    m_chosenPointer = field->pointer;
    m_name->setText(toQString(field->name));
    m_type->setCurrentIndex(m_type->findData(toQString(field->type)));
    m_required->setChecked(field->required);
    m_required->setVisible(field->role == Field::Property);
    m_nullable->setChecked(field->nullable);
    m_nullable->setEnabled(field->type != "any" || !field->allowed.empty());
    m_closed->setChecked(field->closed);
    m_allowed->setText(writeValues(field->allowed));
    m_least->setText(toQString(field->least));
    m_most->setText(toQString(field->most));
    m_pattern->setText(toQString(field->pattern));
    m_format->setPlaceholderText(toQString(field->format));
    m_format->setCurrentIndex(m_format->findData(toQString(field->format)));
    static_cast<QLabel*>(m_form->labelForField(m_range))
        ->setText(field->type == "string"  ? tr("Length")
                  : field->type == "array" ? tr("Items")
                                           : tr("Range"));
    m_form->setRowVisible(m_name, field->role == Field::Property);
    m_form->setRowVisible(m_closed, field->type == "object");
    m_form->setRowVisible(m_allowed, json::isOneOf(field->type, {"string", "number", "integer", "any"}));
    m_form->setRowVisible(m_range, field->hasRange());
    m_form->setRowVisible(m_pattern, field->type == "string");
    m_form->setRowVisible(m_format, field->type == "string");
}

void FieldsView::change(const std::function<std::string(const FieldEditor&)>& edit)
{
    if (chosen() && !m_session.attempt([&] {
            m_session.setSchema(tr("Edit Field"), edit(FieldEditor(m_session.recipe().schema, *chosen())));
        }))
        showField();
}

void FieldsView::addField()
{
    QTreeWidgetItem* item = m_tree->currentItem();
    if (m_fields[item]->type == "array" && item->childCount() > 0)
        item = item->child(0);
    else if (m_fields[item]->type != "object" && m_fields[item]->role == Field::Property)
        item = item->parent();
    const Field& owner = *m_fields[item];
    std::string name;
    const std::string text = FieldEditor(m_session.recipe().schema, owner).addChild(name);
    m_chosenPointer = json::childPointer(owner.rulesPointer + "/properties", name);
    m_session.setSchema(tr("Add Field"), text);
    m_name->setFocus();
    m_name->selectAll();
}

void FieldsView::reveal(json::Span span)
{
    const json::Document document(m_session.recipe().schema);
    size_t narrowest = SIZE_MAX;
    for (const auto& [item, field] : m_fields) {
        const json::Value* rules =
            isVisible() && document.ok() ? json::resolve(document.root(), field->rulesPointer) : nullptr;
        if (rules && rules->span().contains(span) && rules->span().size() < narrowest) {
            narrowest = rules->span().size();
            m_tree->setCurrentItem(item);
        }
    }
}

} // namespace mendbench::ui
