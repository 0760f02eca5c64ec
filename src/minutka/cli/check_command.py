"""`minutka check`: mistakes, warnings, and the steps that were understood."""

from argparse import Namespace

from minutka.agent.loading import load_agent
from minutka.agent.plan.describe import describe_plan


def run(arguments: Namespace) -> int:
    agent = load_agent(arguments.file)
    russian = agent.language == "ru"
    print(f"{agent.name}: {'ошибок нет' if russian else 'no mistakes'}.")
    for warning in agent.warnings:
        print(f"{'Предупреждение' if russian else 'Warning'}: {warning.describe(arguments.file)}")
    if agent.plan:
        print("\nШаги в режиме steps:" if russian else "\nSteps, in steps mode:")
        previous = None
        for step, depth, text in describe_plan(agent):
            print(f"{'' if step == previous else step + '.':>5} {'  ' * depth}{text}")
            previous = step
    elif agent.definition.mode != "model":
        print(f"\n{agent.plan_problem}")
    return 0
