<?xml version="1.0" encoding="UTF-8"?>
<!-- AppStream demands a domain. trayagg has none, so the reserved example.org stands in. -->
<component type="desktop-application">
  <id>org.example.trayagg</id>
  <name>trayagg</name>
  <summary>Far fewer desktop notifications</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The trayagg authors</developer_name>
  <url type="homepage">https://example.org/trayagg</url>
  <description>
    <p>
      This tray app holds notifications briefly, clusters them by app and thread, and has your
      desktop show one toast for each burst. Calls, one-time codes and alarms pass at once.
    </p>
    <ul>
      <li>A grouped history that you can search</li>
      <li>Rules, quiet hours, snoozing and digests</li>
      <li>Notifications from mail, feeds, GitHub, Gitea, Mastodon and ntfy</li>
    </ul>
  </description>
  <launchable type="desktop-id">trayagg.desktop</launchable>
  <provides>
    <binary>trayagg</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.1" date="2027-01-04"/>
    <release version="0.2.0" date="2027-01-02"/>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
