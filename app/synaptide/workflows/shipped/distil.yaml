# Proposes lasting lessons from the journal. Nothing is stored before a person approves it.
takes_notes: false
tools: []
limits: {steps: 1000, tokens: 500000, prompt_tokens: 2500, answer_tokens: 300}
state: {most: 30, proposals: []}
steps:
  - call: tasks_to_distil
    with: {most: "{most}"}
    into: tasks
  - over: tasks
    as: task
    limit: 1000
    loop:
      - id: lesson
        about: "{task.asked}"
        ask: |
          This is a past task in this project.

          {task.story}
          Does it teach something that will still help in a month, and that the memory above does not say yet?
          If so, write it as the `lesson`: one or two sentences that stand by themselves, name the files or commands, and
          say why. Most tasks teach nothing. Then the `kind` is none, and the `lesson` is empty.
        fields: {kind: [none, decision, bugfix, command, preference, fact], lesson: text}
        optional: true
        into: answer
      - if: {state: answer}
        call: propose_lesson
        with: {task: "{task}", answer: "{answer}"}
  - over: proposals
    as: proposal
    limit: 1000
    loop:
      - call: settle_lesson
        with: {proposal: "{proposal}"}
  - call: sum_up
    into: result
