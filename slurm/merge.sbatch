#!/bin/bash
#SBATCH --job-name=oddsmith-merge
#SBATCH --open-mode=append
# Joins the shards of an oddsmith run once all have ended. If work is missing, its log says which.
program=@PROGRAM@
parts=@PARTS@
options=(@OPTIONS@)

exec "$program" merge "$parts" "${options[@]}" >>"$parts/merge.log" 2>&1
