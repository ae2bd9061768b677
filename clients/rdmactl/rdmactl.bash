# bash completion for rdmactl(1). Verbs and options come from --help, and so are never out of date.
# shellcheck shell=bash

_rdmactl()
{
    local program=$1 current=$2 previous=$3
    local bus=system verb='' words='' verbs i
    verbs=$("$program" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')

    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --)
            declare -F _command_offset >/dev/null && _command_offset $((i + 1))
            return
            ;;
        session) [[ ${COMP_WORDS[i - 1]} == --bus ]] && bus=session ;;
        *) [[ -z $verb && $'\n'$verbs$'\n' == *$'\n'"${COMP_WORDS[i]}"$'\n'* ]] && verb=${COMP_WORDS[i]} ;;
        esac
    done

    case $previous in
    --bus) words='system session' ;;
    --family) words='ipv4 ipv6' ;;
    --type) words='ib roce-v1 roce-v2 iwarp' ;;
    --link-layer) words='infiniband ethernet' ;;
    --sort) words='name traffic errors health' ;;
    --qp-mode) words='type pid type,pid off' ;;
    --netdev) words=$("$program" --bus "$bus" gids 2>/dev/null | awk 'NR > 1 && $5 != "-" { print $5 }') ;;
    --enable | --disable)
        words=$("$program" --bus "$bus" counters --optional 2>/dev/null | awk 'NR > 1 { print $2 }')
        ;;
    --output)
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
        return
        ;;
    --after | --count | --firmware | --interval | --iterations | --mtu | --rate | --since | --subnet | --timeout) ;;
    *)
        if [[ $current == -* ]]; then
            words=$("$program" ${verb:+"$verb"} --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
        elif [[ -z $verb ]]; then
            words=$verbs
        elif [[ $verb != top && $verb != monitor ]]; then
            words=$("$program" --bus "$bus" list 2>/dev/null | awk 'NR > 1 { print $1 }')
        fi
        ;;
    esac

    # Not compgen -W, which would expand whatever a device's name holds.
    local -a candidates
    local word
    read -r -d '' -a candidates <<<"$words"
    COMPREPLY=()
    for word in "${candidates[@]}"; do
        [[ $word == "$current"* ]] || continue
        [[ $word == *[^[:alnum:]_/,.-]* ]] && printf -v word %q "$word"
        COMPREPLY+=("$word")
    done
}

complete -F _rdmactl rdmactl
