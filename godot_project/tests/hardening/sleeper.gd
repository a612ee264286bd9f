extends BehaviourAction
## Is always aborted in the middle of an await.


func _tick(_delta):
	await agent.visibility_changed
	return SUCCESS
