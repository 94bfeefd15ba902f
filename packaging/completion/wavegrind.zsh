#compdef wavegrind
# The program knows its own options: see src/cli/completion.h.
local -a answer
answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
case $answer[1] in
  command*)
    shift ${answer[1]#command } words
    ((CURRENT -= ${answer[1]#command }))
    _normal
    ;;
  folders) compset -P '-*='; _files -/ ;;
  files) compset -P '*[=@]'; _files ;;
  words)
    shift answer
    answer=("${(@)answer/$'\t'/:}")
    _describe value answer
    ;;
esac
