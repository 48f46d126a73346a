run_target('translation-template', command: ['sh', '-c', '"$0" >"$1"', files('template.sh'),
  meson.current_source_dir() / 'stirry.pot'])

catalogues = []
if find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext('stirry', install_dir: locale_folder)[0]
endif
