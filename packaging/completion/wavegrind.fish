# fish completion for wavegrind. The program knows its own options: see src/cli/completion.h.
function __wavegrind_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l answer ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    set -l start (string match --regex -- '^.*[=@]' "$typed"; or echo)
    set -l path (string replace --regex -- '^.*[=@]' '' "$typed")
    switch "$answer[1]"
        case 'command *'
            set -l first (math (string split ' ' $answer[1])[2] + 1)
            complete --do-complete (string join -- ' ' (string escape -- $words[$first..]) "$typed")
        case folders
            printf '%s\n' "$start"(__fish_complete_directories "$path")
        case files
            printf '%s\n' "$start"(__fish_complete_path "$path")
        case words
            string join -- \n $answer[2..]
    end
end
complete --command wavegrind --no-files --arguments '(__wavegrind_complete)'
