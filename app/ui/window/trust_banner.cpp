#include "ui/window/trust_banner.h"

#include "ui/common/banner.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"

#include <QFileInfo>
#include <QPushButton>

namespace mendbench::ui {
namespace {

QString describeWithheld(const Desk& desk)
{
    constexpr int mostNamed = 3;
    const store::Workspace& workspace = desk.workspace();
    QStringList files = workspace.withheld.logs;
    const bool runsPython = store::PythonType::at(workspace.withheld.schemaFile).has_value();
    if (!workspace.withheld.schemaFile.isEmpty() && !runsPython)
        files << workspace.withheld.schemaFile;
    for (const std::string& file : desk.recipe().contract().schema->refusedFiles())
        files << toQString(file);
    QStringList wishes;
    if (workspace.withheld.rules && !workspace.recipe.rules.empty())
        wishes << plural(std::ssize(workspace.recipe.rules), Session::tr("run %1 rule, which the Rules tab shows"),
                         Session::tr("run %1 rules, which the Rules tab shows"));
    if (runsPython)
        wishes << Session::tr("run the Python in %1 for its schema").arg(workspace.withheld.schemaFile);
    if (!files.isEmpty())
        wishes << Session::tr("read outside its folder: %1").arg(files.mid(0, mostNamed).join(", ")) +
                      (files.size() > mostNamed ? Session::tr(" and %1 more").arg(files.size() - mostNamed)
                                                : QString());
    return wishes.isEmpty()
               ? QString()
               : Session::tr("Once you trust it, this workspace will %1.").arg(wishes.join(Session::tr(", and ")));
}

} // namespace

Banner* trustBanner(Session& session)
{
    auto* banner = new Banner("trust");
    QPushButton* trust = button(Session::tr("Trust"), "trustWorkspace");
    trust->setToolTip(Session::tr("What it reads can be sent to a model when you press Run."));
    banner->addButton(trust);
    QObject::connect(trust, &QPushButton::clicked, &session, &Session::trust);
    QObject::connect(&session.own(), &Desk::changed, banner, [&session, banner](unsigned parts) {
        if ((parts & (Desk::Schema | Desk::Rules | Desk::Logs)) != 0)
            banner->setMessage(describeWithheld(session.own()), Banner::caution());
    });
    return banner;
}

bool mayOpen(QWidget* parent, const QString& path)
{
    constexpr int mostListed = 12;
    QStringList effects = store::effectsOfOpening(system::readTextFile(path, qint64{1} << 30));
    if (effects.size() > mostListed)
        effects = effects.mid(0, mostListed) << Session::tr("and %1 more").arg(effects.size() - mostListed);
    return effects.isEmpty() ||
           askChoice(
               parent,
               Session::tr("To show %1, Mendbench must:\n\n%2").arg(QFileInfo(path).fileName(), effects.join('\n')),
               {Session::tr("Trust and Open")}) == 0;
}

} // namespace mendbench::ui
