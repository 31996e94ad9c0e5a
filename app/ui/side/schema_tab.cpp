#include "ui/side/schema_tab.h"

#include "schema/infer.h"
#include "schema/wrappers.h"
#include "ui/common/banner.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/side/fields_view.h"
#include "json/yaml.h"

#include <QComboBox>
#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>

namespace mendbench::ui {

using store::Workspace;

SchemaTab::SchemaTab(Session& session)
    : m_session(session)
    , m_showFields(iconButton(tr("Fields"), "showFields", "logs"))
    , m_showJson(iconButton(tr("JSON"), "showJson", "syntax"))
    , m_fields(new FieldsView(session))
    , m_editor(new CodeEditor(tr("Schema"), "schema"))
    , m_views(new QStackedWidget)
    , m_fault(new Banner("schemaFault"))
    , m_part(comboBox(tr("Which schema"), "schemaPart"))
    , m_infer(button(tr("Infer a schema from it"), "inferFromExample"))
    , m_convert(button(tr("Convert this YAML to JSON"), "convertYaml"))
{
    m_editor->setPlaceholderText(
        tr("Paste a JSON Schema, an OpenAI response_format or a tool definition. With none, any JSON passes."));
    m_views->addWidget(m_fields);
    m_views->addWidget(m_editor);
    setFocusProxy(m_fields);
    for (QToolButton* view : {m_showFields, m_showJson}) {
        view->setCheckable(true);
        view->setAutoExclusive(true);
        view->setToolButtonStyle(Qt::ToolButtonTextOnly);
    }
    connect(m_showJson, &QToolButton::toggled, this, [this](bool json) {
        m_views->setCurrentIndex(json ? 1 : 0);
        setFocusProxy(m_views->currentWidget());
        QSettings().setValue("layout/schemaAsJson", json);
    });
    QToolButton* open = iconButton(tr("Open a schema file"), "openSchema", "open");
    QToolButton* more = iconButton(tr("Infer, save and versions"), "schemaMenu", "settings");
    auto* menu = new QMenu(more);
    more->setMenu(menu);
    more->setPopupMode(QToolButton::InstantPopup);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
    connect(open, &QToolButton::clicked, this, &SchemaTab::openFile);
    setLayout(
        column({row({m_showFields, m_showJson, {}, open, more}, 2), m_part, {m_views, 1}, m_fault, m_infer, m_convert},
               tightGap));
    layout()->setContentsMargins(0, tightGap, 0, 0);
    (QSettings().value("layout/schemaAsJson").toBool() ? m_showJson : m_showFields)->setChecked(true);

    m_part->setPlaceholderText(tr("Choose which schema applies"));
    m_part->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_part, &QComboBox::textActivated, this, [this](const QString& part) {
        m_session.edit(tr("Choose Schema"),
                       [&](Workspace& workspace) { workspace.recipe.schemaPart = part.toStdString(); });
    });
    connect(m_infer, &QPushButton::clicked, this, [this] { inferFrom({m_session.recipe().schema}); });
    connect(m_convert, &QPushButton::clicked, this,
            [this] { m_session.setSchema(tr("Convert YAML"), json::jsonIfYaml(m_session.recipe().schema)); });
    connect(m_editor, &CodeEditor::edited, this,
            [this] { m_session.setSchema(tr("Edit Schema"), m_editor->text(), "schema"); });
    connect(m_editor, &CodeEditor::tooLong, this,
            [this] { m_session.report(tr("A schema may be 16 MB at most, so that text was not pasted.")); });
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & Session::Schema) != 0)
            refresh();
    });
    refresh();
}

void SchemaTab::refresh()
{
    const schema::Schema& schema = *m_session.contract().schema;
    m_editor->setText(schema.text());
    m_editor->setMarks(marksFor(schema.diagnostics()));
    m_part->clear();
    for (const std::string& part : schema.parts())
        m_part->addItem(toQString(part));
    m_part->setCurrentIndex(std::max(m_part->findText(toQString(m_session.recipe().schemaPart)),
                                     m_part->findText(toQString(schema.toolName()))));
    m_part->setVisible(m_part->count() > 0);
    m_infer->setVisible(schema.mayBeExample());
    m_convert->setVisible(!schema.ok() && schema::adviceOnSource(schema.text()).empty() &&
                          json::jsonIfYaml(schema.text()) != schema.text());
    const QString& file = m_session.workspace().schemaFile;
    if (schema.awaitsTool())
        m_fault->setMessage(tr("In a log, each call is judged by its own tool. For one output, choose the tool above."),
                            Banner::news());
    else if (!schema.ok())
        m_fault->setMessage(sentence(toQString(schema.error())), Banner::problem());
    else if (!schema.diagnostics().empty())
        m_fault->setMessage(toQString(schema.diagnostics()[0].message), Banner::caution());
    else if (!schema.wrapper().empty())
        m_fault->setMessage(
            tr("Took the schema at %1 of %2.").arg(toQString(schema.rootPointer()), toQString(schema.wrapper())),
            Banner::news());
    else
        m_fault->setMessage(file.isEmpty() ? QString() : tr("Follows %1.").arg(QFileInfo(file).fileName()),
                            {{}, "open", Tone::Muted});
}

void SchemaTab::reveal(json::Span span)
{
    m_editor->select(span);
    m_fields->reveal(span);
}

void SchemaTab::fillMenu(QMenu& menu)
{
    qDeleteAll(menu.findChildren<QMenu*>());
    menu.clear();
    menu.addAction(tr("Infer from the Outputs at Hand"), this, &SchemaTab::samplesWanted);
    menu.addAction(tr("Infer from Files…"), this, &SchemaTab::inferFromFiles);
    menu.addAction(tr("Save Schema As…"), this, &SchemaTab::saveFile);
    QAction* formats = menu.addAction(tr("Enforce Formats"), this, [this](bool on) {
        m_session.edit(tr("Enforce Formats"), [on](Workspace& workspace) { workspace.recipe.formats = on; });
    });
    formats->setCheckable(true);
    formats->setChecked(m_session.recipe().formats);
    menu.addSeparator();
    menu.addAction(tr("Keep as a Version…"), this, &SchemaTab::keepVersion);
    for (const store::NamedText& version : m_session.own().workspace().schemaVersions) {
        QMenu* entry = menu.addMenu(literal(toQString(version.name)));
        entry->addAction(tr("Use"), this,
                         [this, version] { m_session.setSchema(tr("Use Schema Version"), version.text); });
        entry->addAction(tr("Delete"), this, [this, version] {
            m_session.own().edit(tr("Delete Schema Version"),
                                 [&](Workspace& workspace) { std::erase(workspace.schemaVersions, version); });
        });
    }
}

void SchemaTab::openFile()
{
    for (const QString& path :
         askOpenPaths(this, tr("Open Schema"), tr("JSON, YAML or Pydantic (*.json *.yaml *.yml *.py);;All files (*)")))
        m_session.openSchema(path);
}

void SchemaTab::saveFile()
{
    const QString path = askSavePath(this, tr("Save Schema"), "schema.json", tr("JSON (*.json)"));
    if (!path.isEmpty() && m_session.attempt([&] { system::writeFile(path, m_session.recipe().schema); }))
        m_session.openSchema(path);
}

void SchemaTab::keepVersion()
{
    const QString suggestion = QString("v%1").arg(m_session.own().workspace().schemaVersions.size() + 1);
    const std::string name =
        askText(this, tr("Keep Schema Version"),
                tr("A version can be compared with others on the Compare page. Its name:"), suggestion)
            .toStdString();
    if (name.empty())
        return;
    m_session.own().edit(tr("Keep Schema Version"), [&](Workspace& workspace) {
        std::erase_if(workspace.schemaVersions, [&](const store::NamedText& version) { return version.name == name; });
        workspace.schemaVersions.push_back({name, m_session.recipe().schema});
    });
}

void SchemaTab::inferFrom(const std::vector<std::string>& outputs)
{
    std::vector<json::OwnedDocument> documents;
    std::vector<const json::Value*> samples;
    for (const std::string& output : outputs) {
        if (documents.emplace_back(repair::parseMended(output)).ok())
            samples.push_back(&documents.back().root());
    }
    if (samples.empty())
        return m_session.report(
            tr("There is no JSON to infer a schema from. Paste a good output first, or select records in a log."));
    m_session.edit(tr("Infer Schema"), [&](Workspace& workspace) {
        workspace.recipe.schema = schema::inferSchema(samples);
        workspace.recipe.schemaFiles.clear();
        workspace.schemaFile.clear();
        workspace.withheld.schemaFile.clear();
    });
    m_session.inform(plural(std::ssize(samples), tr("Inferred a schema from %1 output. Undo brings the old one back."),
                            tr("Inferred a schema from %1 outputs. Undo brings the old one back.")));
}

void SchemaTab::inferFromFiles()
{
    m_session.attempt([this] {
        std::vector<std::string> outputs;
        for (const QString& path :
             askOpenPaths(this, tr("Choose Good Outputs"), tr("Outputs (*.json *.txt);;All files (*)"), true))
            outputs.push_back(system::readTextFile(path));
        if (!outputs.empty())
            inferFrom(outputs);
    });
}

} // namespace mendbench::ui
