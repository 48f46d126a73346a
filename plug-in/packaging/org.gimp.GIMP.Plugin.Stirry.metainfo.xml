<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.Stirry</id>
  <extends>org.gimp.GIMP</extends>
  <name>Stirry</name>
  <summary>Treat a picture as wet paint</summary>
  <description>
    <p>
      Van Gogh Swirl turns a photograph into a swirling oil painting in one click. Stir Paint lets
      you stir it live, as a fluid with momentum or with Liquify brushes. Paint flows around what
      you select, and the result is a new layer.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later AND Apache-2.0 AND CC-BY-4.0</project_license>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-04"/>
  </releases>
</component>
