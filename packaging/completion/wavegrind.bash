# bash completion for wavegrind. The program knows its own options: see src/cli/completion.h.
_wavegrind() {
  local cur prev words cword answer
  _init_completion -n =:@ || return
  mapfile -t answer < <("${1/#\~/$HOME}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
  # bash replaces only what follows a character such as =.
  local kept=${cur%"$2"}
  case ${answer[0]-} in
    command*) _command_offset $((${answer[0]#command } + COMP_CWORD - cword)) ;;
    folders) compopt -o dirnames ;;
    files)
      compopt -o filenames
      cur=${cur##*[=@]}
      _filedir
      # A word that bash breaks at @ still starts with it.
      [[ $2 == @* ]] && COMPREPLY=("${COMPREPLY[@]/#/@}")
      ;;
    words)
      answer=("${answer[@]:1}")
      answer=("${answer[@]%%$'\t'*}")
      COMPREPLY=("${answer[@]#"$kept"}")
      ;;
  esac
  return 0
}
complete -F _wavegrind wavegrind
