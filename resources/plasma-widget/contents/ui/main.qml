// plasmashell asks for the notification name once, and lets nobody replace it. A widget shares its
// connection, so this one steps back for it: trayagg, which waits in the queue, gets the name, and
// plasmashell waits next in line. The script that adds this widget also removes it.
import QtQuick
import org.kde.plasma.plasmoid
import org.kde.plasma.workspace.dbus as DBus

PlasmoidItem {
    function tellBus(member, signature, values) {
        DBus.SessionBus.asyncCall({
            service: "org.freedesktop.DBus",
            path: "/org/freedesktop/DBus",
            iface: "org.freedesktop.DBus",
            member: member,
            signature: signature,
            arguments: values,
        });
    }

    Component.onCompleted: {
        const name = "org.freedesktop.Notifications", aheadOfOthers = 2;
        tellBus("ReleaseName", "(s)", [name]);
        tellBus("RequestName", "(su)", [name, aheadOfOthers]);
    }
}
