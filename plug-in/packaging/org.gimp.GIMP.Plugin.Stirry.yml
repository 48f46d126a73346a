# The extension point takes only plug-ins, so this has neither the layer effect nor the command.
id: org.gimp.GIMP.Plugin.Stirry
branch: '3'
runtime: org.gimp.GIMP
runtime-version: stable
sdk: org.gnome.Sdk//50
build-extension: true
separate-locales: false
build-options:
  prefix: /app/extensions/Stirry
modules:
  - name: stirry
    buildsystem: simple
    build-commands:
      - plug-in/packaging/stage.sh build/flatpak
      - rm -r build/flatpak/stirry/command build/flatpak/stirry/layer-effect
      - mkdir -p "$FLATPAK_DEST/plug-ins"
      - cp -R build/flatpak/stirry "$FLATPAK_DEST/plug-ins"
      - install -Dm644 -t "$FLATPAK_DEST/share/metainfo" plug-in/packaging/*.metainfo.xml
    sources:
      - type: dir
        path: ../..
        skip: [.git, build]
